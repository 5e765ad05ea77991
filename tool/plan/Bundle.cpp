#include "tool/plan/Bundle.h"

#include "tool/support/Files.h"
#include "tool/support/Resources.h"

#include "llvm/Support/Path.h"

#include <filesystem>

namespace thcm {
namespace {

using llvm::sys::path::parent_path;

const Tree &runtime() {
  static const Tree Headers = [] {
    Tree::Files files;
    for (const Resource &resource : resourcesUnder("runtime/include"))
      files.push_back(
          std::make_shared<SourceFile>(resource.path.str(), resource.text.str(), Language::Header));
    return Tree("", std::move(files));
  }();
  return Headers;
}

} // namespace

Bundle::Bundle(const Tree &tree, ArrayRef<Need> needs) : tree(tree) {
  std::optional<StringRef> common;
  for (const Need &need : llvm::make_filter_range(needs, std::mem_fn(&Need::isBundled))) {
    for (const SourceFile *header : runtime().unitFor(runtime().file(need.header)).files)
      headers.insert(header->path);
    if (!common)
      common = parent_path(need.use.file);
    while (!common->empty() && !need.use.file.starts_with(common->str() + "/"))
      common = parent_path(*common);
  }
  home = common.value_or("");
  for (const SourceFile &file : tree.files())
    if (Tree::isBundled(file))
      home = StringRef(file.path).take_front(file.path.rfind("tensoriter/")).rtrim('/');
}

std::vector<Edit> Bundle::newFiles() const {
  std::vector<Edit> files;
  for (StringRef header : headers)
    if (std::string path = joinPath(home, header); !tree.find(path))
      files.push_back({path, {}, runtime().file(header).text});
  return files;
}

std::string Bundle::pathFor(const Need &need) const {
  return std::filesystem::path(joinPath(home, need.header))
      .lexically_relative(parent_path(need.use.file).str());
}

} // namespace thcm
