#include "matchers/hazard/Grouping.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::hazard {

void reportByFile(RuleContext &context, ArrayRef<Location> places,
                  llvm::function_ref<std::string(const Location &)> describe) {
  for (const Location *place = places.begin(); place != places.end();) {
    const Location &first = *place;
    const SourceFile &file = context.tree().file(first.file);
    std::vector<std::string> lines;
    for (; place != places.end() && place->file == first.file; ++place)
      lines.push_back(std::to_string(file.position(place->offset).line));
    lines.erase(llvm::unique(lines), lines.end());
    if (!context.covers(file))
      continue;
    std::string message = describe(first);
    if (lines.size() > 1)
      message += (lines.size() > 2 ? " (also on lines " : " (also on line ") +
                 llvm::join(llvm::drop_begin(lines), ", ") + ")";
    Finding finding{.file = file.path, .range = file.tokens[file.tokenAt(first.offset)]};
    context.report(finding.hazard(message));
  }
}

} // namespace thcm::hazard
