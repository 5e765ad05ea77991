#include "tool/frontend/Overlay.h"

#include "matchers/api/Table.h"
#include "tool/support/ClangHeaders.h"
#include "tool/support/Files.h"

namespace thcm {
namespace {

using llvm::MemoryBuffer;
using llvm::vfs::InMemoryFileSystem;

void overwrite(std::string &text, Range range, StringRef with) {
  for (unsigned i = range.begin; i < range.end; ++i)
    if (text[i] != '\n')
      text[i] = ' ';
  text.replace(range.begin, with.size(), with);
}

/// The last token of three `angle`s that start at `first`, however they are spaced.
std::optional<size_t> endOfAngles(const SourceFile &file, size_t first, StringRef angle) {
  size_t count = 0, next = first;
  for (; count < 3 && next < file.tokens.size() && file.spelling(next).trim(angle).empty(); ++next)
    count += file.spelling(next).size();
  return count == 3 ? std::optional(next - 1) : std::nullopt;
}

/// Formatters turn a launch into `kernel << <grid, block >> >()`, which only nvcc takes.
void joinLaunchBrackets(std::string &text, const SourceFile &file) {
  bool isOpen = false;
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    std::optional<size_t> last = endOfAngles(file, i, isOpen ? ">" : "<");
    if (!last || (isOpen ? !file.is(*last + 1, tok::l_paren) : file.spelling(i - 1) == "operator"))
      continue;
    overwrite(text, file.span(i, *last), isOpen ? ">>>" : "<<<");
    isOpen = !isOpen;
  }
}

std::string configure(const SourceFile &file, const Conditions &forced) {
  std::string text = file.text;
  joinLaunchBrackets(text, file);
  // Clang's own sign of CUDA is as long as nvcc's. To define that one would mislead the libraries.
  for (const Token &token : file.tokens)
    if (token.directive != None && file.slice(token) == "__NVCC__")
      overwrite(text, token, "__CUDA__");
  for (const Branch &branch : file.branches) {
    auto test = file.test(branch);
    auto outcome = test ? forced.find(test->first) : forced.end();
    if (outcome != forced.end())
      overwrite(text, file.span(file.directives[branch.directive]),
                std::string(branch.previous == None ? "#if " : "#elif ") +
                    (outcome->second == test->second ? "1" : "0"));
  }
  // A bare checkout has only the template of a configured header. Its options are taken as off.
  for (const Directive &directive : file.directives)
    if (directive.name.starts_with("cmakedefine"))
      overwrite(text, file.span(directive), "");
  return text;
}

/// A header that has moved leads to its new place, so that the code after it is understood. One
/// that the tree asks about first must stay missing.
void addMovedHeaders(InMemoryFileSystem &memory, const SourceFile &file) {
  for (const Include &include : file.includes)
    for (const api::Row *row : api::table().rowsFor(("<" + include.header + ">").str()))
      if (!StringRef(file.text).contains("__has_include"))
        memory.addFile(joinPath(joinPath(ReferenceRoot, "moved"), include.header), 0,
                       MemoryBuffer::getMemBufferCopy("#include " + row->to()->code + "\n"));
}

FileSystem overDisk(const llvm::IntrusiveRefCntPtr<InMemoryFileSystem> &memory) {
  for (const Resource &resource : resourcesUnder("tool/verify/reference"))
    memory->addFile(joinPath(ReferenceRoot, resource.path), 0,
                    MemoryBuffer::getMemBuffer(resource.text));
  for (const Resource &header : resourcesUnder("runtime/include"))
    memory->addFile(joinPath(joinPath(ReferenceRoot, "runtime"), header.path), 0,
                    MemoryBuffer::getMemBuffer(header.text));
  for (const Resource &header : clangHeaders())
    memory->addFile(joinPath(ClangRoot, header.path), 0, MemoryBuffer::getMemBuffer(header.text));
  auto layers =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  layers->pushOverlay(memory);
  return layers;
}

} // namespace

FileSystem referenceOverlay() { return overDisk(llvm::makeIntrusiveRefCnt<InMemoryFileSystem>()); }

FileSystem treeOverlay(const Tree &tree, const Unit &unit, const Conditions &forced) {
  auto memory = llvm::makeIntrusiveRefCnt<InMemoryFileSystem>();
  for (const SourceFile &file : tree.files())
    if (file.isCode() && tree.find(includedPath(file)) == &file)
      memory->addFile(joinPath(tree.root(), includedPath(file)), 0,
                      unit.files.contains(&file)
                          ? MemoryBuffer::getMemBufferCopy(configure(file, forced))
                          : MemoryBuffer::getMemBuffer(file.text));
  for (const SourceFile *file : unit.files)
    addMovedHeaders(*memory, *file);
  for (const auto &[link, target] : tree.links())
    memory->addHardLink(joinPath(tree.root(), link), joinPath(tree.root(), target));
  return overDisk(memory);
}

} // namespace thcm
