#include "tool/frontend/RealCompiler.h"

#include "tool/frontend/CompilerOutput.h"
#include "tool/support/Files.h"

#include "llvm/Support/Program.h"

namespace thcm {
namespace {

using Words = std::vector<std::string>;

Words commandFor(const CompileRequest &request, StringRef copy) {
  const Language language = request.unit.language();
  Words words = {"env", "LC_ALL=C"};
  if (language == Language::Cuda)
    llvm::append_values(words, joinPath(request.cuda, "bin/nvcc"), "-x=cu", "-c",
                        "-o=" + joinPath(copy, "unit.o"), "-arch=sm_80", "--expt-relaxed-constexpr",
                        "--extended-lambda");
  else if (language == Language::Cxx)
    llvm::append_values(words, "g++", "-xc++", "-fsyntax-only", "-fopenmp");
  else
    llvm::append_values(words, "gcc", "-fsyntax-only", "-fopenmp");
  words.emplace_back("-w");
  // A folder of the tree is searched in the copy first. The tree's own has what was not read.
  Words later;
  for (StringRef flag : request.flags) {
    StringRef folder = flag;
    if (!folder.consume_front("-I") && !folder.consume_front("-isystem")) {
      words.push_back(flag.str());
      continue;
    }
    later.push_back("-I" + folder.str());
    if (folder.consume_front(request.tree.root()))
      words.push_back(("-I" + copy + folder).str());
  }
  for (const std::string &folder :
       llvm::concat<const std::string>(request.unit.quoteDirs, request.unit.angleDirs))
    words.push_back("-I" + joinPath(copy, folder));
  llvm::append_range(words, later);
  words.push_back(joinPath(copy, includedPath(*request.unit.main)));
  return words;
}

} // namespace

Compilation compile(const CompileRequest &request) {
  std::optional<TemporaryFolder> folder = llvm::expectedToOptional(TemporaryFolder::create());
  if (!folder)
    return {};
  const std::string copy = joinPath(folder->path(), "tree"), log = joinPath(folder->path(), "log");
  auto write = [&](StringRef path, const SourceFile &file) {
    return !request.unit.files.contains(&file) ||
           !llvm::errorToBool(writeFile(joinPath(copy, path), file.text));
  };
  for (const SourceFile *file : request.unit.files)
    if (!write(includedPath(*file), *file))
      return {};
  for (const auto &[link, target] : request.tree.links())
    if (!write(link, request.tree.file(target)))
      return {};

  const Words command = commandFor(request, copy);
  if (llvm::sys::ExecuteAndWait("/usr/bin/env", llvm::to_vector_of<StringRef>(command),
                                std::nullopt, {"", log, log}, request.seconds) == 0)
    return {.isAccepted = true};
  const std::optional<CompilerError> error = firstCompilerError(
      request.tree, copy, "", llvm::expectedToOptional(readFile(log)).value_or(""));
  if (!error || !error->place)
    return {};
  return {.error = ParseError{error->message, {*error->place}}};
}

} // namespace thcm
