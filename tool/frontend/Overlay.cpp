#include "tool/frontend/Overlay.h"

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

std::string configure(const SourceFile &file, const Conditions &forced) {
  std::string text = file.text;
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

FileSystem overDisk(const llvm::IntrusiveRefCntPtr<InMemoryFileSystem> &memory) {
  for (const Resource &resource : resourcesUnder("tool/reference"))
    memory->addFile(joinPath(ReferenceRoot, resource.path), 0,
                    MemoryBuffer::getMemBuffer(resource.text));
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
  for (const auto &[link, target] : tree.links())
    memory->addHardLink(joinPath(tree.root(), link), joinPath(tree.root(), target));
  return overDisk(memory);
}

} // namespace thcm
