// Any bytes, as a source under `scan --quick`. No legacy name may stand outside its file, and no
// finding or edit either.
#include "tool/Port.h"
#include "tool/discover/Read.h"

namespace thcm {
namespace {

void checkInside(const Tree &tree, StringRef path, Range range, const llvm::Twine &what) {
  const SourceFile *file = tree.find(path);
  if (range.begin > range.end || range.end > (file ? file->text.size() : 0))
    llvm::report_fatal_error(what + " is at " + llvm::Twine(range.begin) + " to " +
                             llvm::Twine(range.end));
}

void scan(const std::string &bytes) {
  static const PortOptions Quick{.rules = llvm::cantFail(selectRules()), .quick = true};
  ReadFile read = sourceOf("a.cu", bytes);
  if (std::holds_alternative<Omission>(read))
    return;
  Tree tree("/fuzz", {std::get<0>(read)});
  for (Census census(tree, Quick.rules, 1); const Sighting &sighting : census.in(tree.file("a.cu")))
    checkInside(tree, "a.cu", sighting.mention.range(), sighting.mention.name);

  std::optional<Port> port = llvm::expectedToOptional(portTree(std::move(tree), Quick));
  if (!port)
    return;
  for (const Finding &finding : port->findings) {
    checkInside(port->tree, finding.file, finding.range, finding.rule);
    for (const Edit &edit : finding.edits)
      checkInside(port->tree, edit.file, edit.range, "an edit of " + finding.rule);
  }
}

} // namespace
} // namespace thcm

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  thcm::scan({data, size});
  return 0;
}
