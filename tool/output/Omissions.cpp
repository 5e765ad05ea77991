#include "tool/output/Omissions.h"

#include "llvm/Support/FormatVariadic.h"

namespace thcm {

void tellOmissions(const Port &port) {
  std::vector<StringRef> ignored, excluded;
  for (const Omission &omission : port.omitted)
    if (omission.kind == Omission::Skipped)
      tell("note", "skipped '" + omission.path + "': " + omission.why);
    else if (omission.kind < Omission::Skipped && languageOf(omission.path) <= Language::Header)
      (omission.kind == Omission::Ignored ? ignored : excluded).emplace_back(omission.path);

  for (const auto &[paths, why] : {std::pair{&ignored, "git ignores and the build does not name"},
                                   {&excluded, ".thc-migrate.yaml excludes"}})
    if (!paths->empty())
      tell("note", llvm::formatv("skipped the sources that {0}: '{1}'{2}", why, paths->front(),
                                 paths->size() == 1
                                     ? ""
                                     : " and " + std::to_string(paths->size() - 1) + " more"));
  if (port.suppressed > 0)
    tell("note", llvm::formatv("{0} suppressed finding{1} left out", port.suppressed,
                               port.suppressed == 1 ? " is" : "s are"));
}

} // namespace thcm
