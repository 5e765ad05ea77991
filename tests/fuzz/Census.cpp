// Any bytes, as a source under `scan --quick`. No legacy name may stand outside its file, and no
// finding or edit either.
#include "tool/Port.h"
#include "tool/discover/Read.h"

namespace thcm {
namespace {

void checkInside(const Tree &tree, StringRef path, Range range) {
  [[maybe_unused]] const SourceFile *file = tree.find(path);
  assert(range.begin <= range.end && range.end <= (file ? file->text.size() : 0));
}

void scan(const std::string &bytes) {
  static const PortOptions Quick{.rules = llvm::cantFail(selectRules()), .quick = true};
  ReadFile read = sourceOf("a.cu", bytes);
  if (std::holds_alternative<Omission>(read))
    return;
  Tree tree("/fuzz", {std::get<0>(read)});
  for (Census census(tree, Quick.rules, 1); const Sighting &sighting : census.in(tree.file("a.cu")))
    checkInside(tree, "a.cu", sighting.mention.range());

  std::optional<Port> port = llvm::expectedToOptional(portTree(std::move(tree), Quick));
  if (!port)
    return;
  for (const Finding &finding : port->findings) {
    checkInside(port->tree, finding.file, finding.range);
    for (const Edit &edit : finding.edits)
      checkInside(port->tree, edit.file, edit.range);
  }
}

} // namespace
} // namespace thcm

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  thcm::scan({data, size});
  return 0;
}
