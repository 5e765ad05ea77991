#include "tool/plan/Bundle.h"

#include "tool/support/Files.h"
#include "tool/support/Resources.h"

#include "llvm/Support/Path.h"

#include <filesystem>

namespace thcm {
namespace {

using llvm::sys::path::parent_path;

const Tree &bundled() {
  static const Tree Headers = [] {
    Tree::Files files;
    for (StringRef folder : {"runtime/include", "tool/bundled"})
      for (const Resource &resource : resourcesUnder(folder))
        files.push_back(std::make_shared<SourceFile>(resource.path.str(), resource.text.str(),
                                                     Language::Header));
    return Tree("", std::move(files));
  }();
  return Headers;
}

} // namespace

Bundle::Bundle(const Tree &tree, ArrayRef<Need> needs) : tree(tree) {
  std::optional<StringRef> common;
  for (const Need &need : llvm::make_filter_range(needs, std::mem_fn(&Need::isBundled))) {
    for (const SourceFile *header : bundled().unitFor(bundled().file(need.header)).files)
      headers.insert(header->path);
    if (!common)
      common = parent_path(need.use.file);
    while (!common->empty() && !need.use.file.starts_with(common->str() + "/"))
      common = parent_path(*common);
  }
  home = common.value_or("");
  // Operators leave a framework in any order, so there the place must not depend on who is first.
  for (const SourceFile &file : tree.files())
    if (file.path.ends_with("ATen/Declarations.cwrap"))
      home = parent_path(parent_path(file.path));
  for (const SourceFile &file : tree.files())
    for (StringRef folder = file.path; Tree::isBundled(file) && !folder.empty();
         folder = parent_path(folder))
      if (isBundledFolder(llvm::sys::path::filename(folder)))
        home = parent_path(folder);
}

std::vector<Edit> Bundle::newFiles() const {
  std::vector<Edit> files;
  for (StringRef header : headers)
    if (std::string path = joinPath(home, header); !tree.find(path))
      files.push_back({path, {}, bundled().file(header).text});
  return files;
}

std::string Bundle::pathFor(const Need &need) const {
  return std::filesystem::path(joinPath(home, need.header))
      .lexically_relative(parent_path(need.use.file).str());
}

} // namespace thcm
