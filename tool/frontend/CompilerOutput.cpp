#include "tool/frontend/CompilerOutput.h"

#include "matchers/build/Script.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace thcm {

std::optional<Location> placeInCopy(const Tree &tree, StringRef copy, StringRef folder,
                                    StringRef path, StringRef line) {
  const bool isUnderCopy = path.consume_front(copy) && path.consume_front("/");
  const SourceFile *file = tree.find(build::resolvePath(isUnderCopy ? "" : folder, path));
  unsigned number = 0, offset = 0;
  if (!file || !llvm::to_integer(line, number))
    return std::nullopt;
  for (; number > 1 && file->lineAt(offset).end < file->text.size(); --number)
    offset = file->lineAt(offset).end;
  return Location{file->path, offset};
}

std::optional<CompilerError> firstCompilerError(const Tree &tree, StringRef copy, StringRef folder,
                                                StringRef output) {
  // GCC writes "file:3:7: error: ", and nvcc "file(3): error: ".
  static const llvm::Regex Pattern(
      R"(^([^:]*)[:(]([0-9]+)(:[0-9]+|\)): (fatal |catastrophic )?error[^:]*: (.*))");
  llvm::SmallVector<StringRef> parts;
  for (StringRef line : llvm::split(output, '\n'))
    if (line.contains("error") && Pattern.match(line, &parts))
      return CompilerError{parts.back().rtrim().str(),
                           placeInCopy(tree, copy, folder, parts[1], parts[2])};
  return std::nullopt;
}

} // namespace thcm
