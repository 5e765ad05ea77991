#include "tool/plan/Bundle.h"

#include "matchers/stable/Rows.h"
#include "tool/plan/Released.h"
#include "tool/support/Files.h"
#include "tool/support/Resources.h"

#include "llvm/Support/Path.h"

#include <filesystem>
#include <set>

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

std::vector<const SourceFile *> Bundle::outdatedIn(StringRef folder) const {
  std::vector<const SourceFile *> outdated;
  for (const SourceFile &header : bundled().files()) {
    const SourceFile *copy = tree.find(joinPath(home, header.path));
    if (!copy || !StringRef(header.path).starts_with(folder) || isSameCode(copy->text, header.text))
      continue;
    if (!isReleasedHeader(copy->text))
      return {};
    outdated.push_back(&header);
  }
  return outdated;
}

std::vector<Edit> Bundle::edits() const {
  std::set<StringRef> folders;
  for (StringRef header : headers)
    folders.insert(header.starts_with(stable::Folder) ? stable::Folder : header.split('/').first);
  std::vector<Edit> edits;
  llvm::SetVector<StringRef> wanted = headers;
  for (StringRef folder : folders)
    for (const SourceFile *header : outdatedIn(folder)) {
      const SourceFile &copy = tree.file(joinPath(home, header->path));
      edits.push_back({copy.path, {0, static_cast<unsigned>(copy.text.size())}, header->text});
      for (const SourceFile *included : bundled().unitFor(*header).files)
        wanted.insert(included->path);
    }
  for (StringRef header : wanted)
    if (std::string path = joinPath(home, header); !tree.find(path))
      edits.push_back({path, {}, bundled().file(header).text});
  return edits;
}

std::string Bundle::pathFor(const Need &need) const {
  return std::filesystem::path(joinPath(home, need.header))
      .lexically_relative(parent_path(need.use.file).str());
}

} // namespace thcm
