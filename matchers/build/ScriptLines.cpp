#include "matchers/build/ScriptLines.h"

#include "matchers/build/Commands.h"

#include "llvm/Support/Regex.h"

namespace thcm::build {

bool ScriptLine::opens() const {
  static const llvm::Regex End("(^|; *)(fi|done)$");
  return llvm::is_contained({"if", "for", "while", "ifeq", "ifneq", "ifdef", "ifndef"},
                            program()) &&
         !End.match(code);
}

ScriptLines::ScriptLines(const SourceFile &file, ArrayRef<Edit> edits)
    : file(file), isMake(isMakefile(file)) {
  int depth = 0;
  for (Range range : logicalLines(file.text)) {
    range.begin = std::max(range.begin, file.lineAt(0).begin);
    Line line{{range.begin, file.lineAt(range.end).end}, file.slice(range).trim().rtrim("\\ \t")};
    line.isComment = line.code.empty() && !file.slice(line.whole).trim().empty();
    line.isRecipe = isMake && file.text[range.begin] == '\t';
    depth -=
        !isMake && (line.code == "}" || llvm::is_contained({"fi", "done", "esac"}, line.program()));
    line.depth = depth;
    depth += !isMake && (line.opens() || line.program() == "case" || line.code.ends_with("{"));
    line.isPinned = llvm::any_of(
        edits, [&](const Edit &edit) { return line.whole.contains(edit.range.begin); });
    lines.push_back(line);
  }
}

std::optional<std::pair<StringRef, StringRef>> ScriptLines::assignmentIn(const Line &line) const {
  static const llvm::Regex ForMake("^([A-Za-z_][A-Za-z0-9_]*) *[:?+]?= *(.*)$"),
      ForShell(R"re(^([A-Za-z_][A-Za-z0-9_]*)\+?=("[^"]*"|'[^']*'|\$\(.*\)|[^[:blank:];]*)$)re");
  llvm::SmallVector<StringRef> parts;
  if (line.isRecipe || !(isMake ? ForMake : ForShell).match(line.code, &parts))
    return std::nullopt;
  return std::pair(parts[1], parts[2]);
}

void ScriptLines::removeWithHeading(size_t first, size_t end) {
  for (Line &line : llvm::MutableArrayRef(lines).slice(first, end - first))
    line.isGone = true;
  while (end < lines.size() && lines[end].isGone)
    ++end;
  while (first > 0 && lines[first - 1].isGone)
    --first;
  const bool standsAlone = first > 1 && lines[first - 2].isBlank();
  if (standsAlone && lines[first - 1].isComment && (end == lines.size() || lines[end].isBlank()))
    lines[first - 1].isGone = true;
}

void ScriptLines::keepAsNothing(Line &line) {
  line.isGone = false;
  replaced.emplace_back(file.rangeOf(line.code), isMake ? "@true" : "true");
}

} // namespace thcm::build
