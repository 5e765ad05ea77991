#include "matchers/core/Tree.h"

#include "matchers/core/Headers.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace path = llvm::sys::path;

std::string beside(const SourceFile &file, StringRef header) {
  llvm::SmallString<128> joined = path::parent_path(file.path);
  path::append(joined, header);
  path::remove_dots(joined, /*remove_dot_dot=*/true);
  return joined.str().str();
}

/// The folder in which `header` names `file`, if there is one.
std::optional<StringRef> folderFor(const SourceFile &file, StringRef header) {
  StringRef folder = includedPath(file);
  if (folder.consume_back(header) && (folder.empty() || folder.consume_back("/")))
    return folder;
  return std::nullopt;
}

long sharedFolders(StringRef a, StringRef b) {
  auto common = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first;
  return std::count(a.begin(), common, '/');
}

bool hasTemplate(const SourceFile *file) {
  for (size_t i = 0; i < file->tokens.size(); ++i)
    if (file->is(i + 1, tok::less) && file->spelling(i) == "template" &&
        llvm::none_of(file->conditionsAt(file->tokens[i].begin),
                      [](auto &test) { return StringRef(test.first).contains("__"); }))
      return true;
  return false;
}

void addOnce(std::vector<std::string> &folders, StringRef folder) {
  if (!llvm::is_contained(folders, folder))
    folders.push_back(folder.str());
}

} // namespace

StringRef includedPath(const SourceFile &file) {
  StringRef name = file.path;
  name.consume_back(".in");
  return name;
}

bool isTorchHeader(StringRef header) {
  // Lua Torch has a torch/utils.h of its own.
  return header.starts_with("ATen/") || header.starts_with("c10/") ||
         (header.starts_with("torch/") && header != "torch/utils.h");
}

Language Unit::language() const {
  if (isUnderNvcc)
    return Language::Cuda;
  if (main->language == Language::Header)
    return isForHost ? Language::Cxx : Language::Cuda;
  // PyTorch's builders give a .c file to the C++ compiler, and so did an ffi build with CC=g++.
  bool isCxx = main->language == Language::C && (usesTorch || llvm::any_of(files, hasTemplate));
  return isCxx ? Language::Cxx : main->language;
}

Tree::Tree(std::string root, Files files, Links links)
    : rootPath(std::move(root)), allFiles(std::move(files)), allLinks(std::move(links)) {
  llvm::sort(allFiles, [](const auto &a, const auto &b) { return a->path < b->path; });
  for (const SourceFile &file : this->files()) {
    byPath[file.path] = &file;
    byPath.try_emplace(includedPath(file), &file);
    byName[path::filename(includedPath(file))].push_back(&file);
    for (const Directive &line : file.directives)
      for (size_t i = line.first + 2; line.name == "define" && i <= line.last; ++i)
        if (file.is(i, tok::raw_identifier))
          macroWords[file.spelling(i)] |= i == line.first + 2;
  }
  for (const auto &[link, target] : allLinks)
    byPath[link] = find(target);

  for (const SourceFile &file : this->files())
    for (const Include &include : file.includes)
      if (const SourceFile *target = search(file, include)) {
        targets[&include] = target;
        inclusions[target].push_back({&file, &include});
      }
  for (const SourceFile &file : this->files())
    if (file.language < Language::Header && !file.isGeneric() && inclusionsOf(file).empty())
      allUnits.push_back(unitFor(file));
}

Tree Tree::with(const Files &changed, ArrayRef<std::string> removed) const {
  llvm::StringMap<std::shared_ptr<const SourceFile>> merged;
  for (const auto &file : llvm::concat<const Files::value_type>(allFiles, changed))
    merged[file->path] = file;
  for (const std::string &path : removed)
    merged.erase(path);
  Files files;
  for (const auto &entry : merged)
    files.push_back(entry.second);
  Links links = allLinks;
  std::erase_if(links, [&](const auto &link) { return !merged.contains(link.second); });
  return {rootPath, std::move(files), std::move(links)};
}

const SourceFile *Tree::search(const SourceFile &from, const Include &include) const {
  if (!include.angled)
    if (const SourceFile *sibling = find(beside(from, include.header)))
      return sibling;
  auto named = byName.find(path::filename(include.header));
  if (named == byName.end())
    return nullptr;
  const SourceFile *nearest = nullptr;
  for (const SourceFile *file : named->second)
    if (file != &from && folderFor(*file, include.header) &&
        (!nearest ||
         sharedFolders(file->path, from.path) > sharedFolders(nearest->path, from.path)))
      nearest = file;
  return nearest;
}

ArrayRef<Inclusion> Tree::inclusionsOf(const SourceFile &file) const {
  auto found = inclusions.find(&file);
  return found == inclusions.end() ? ArrayRef<Inclusion>() : ArrayRef(found->second);
}

Unit Tree::unitFor(const SourceFile &main) const {
  // THC's generators find a generic file through the include path.
  Unit unit{.main = &main, .quoteDirs = {path::parent_path(main.path).str()}};
  unit.files.insert(&main);
  for (size_t next = 0; next < unit.files.size(); ++next) {
    const SourceFile &file = *unit.files[next];
    for (const Include &include : file.includes) {
      const SourceFile *target = resolve(include);
      if (!target) {
        unit.usesTorch |= isTorchHeader(include.header);
        continue;
      }
      unit.files.insert(target);
      if (target->isGeneric())
        addOnce(unit.quoteDirs, path::parent_path(path::parent_path(target->path)));
      std::optional<StringRef> folder = folderFor(*target, include.header);
      if (folder && (include.angled || *folder != path::parent_path(file.path)))
        addOnce(include.angled ? unit.angleDirs : unit.quoteDirs, *folder);
    }
  }
  return unit;
}

llvm::SetVector<const SourceFile *> Tree::companions(const SourceFile &file) const {
  llvm::SetVector<const SourceFile *> found = unitFor(file).files;
  if (!inclusionsOf(file).empty())
    for (const Unit &unit : allUnits)
      if (unit.files.contains(&file))
        found.insert_range(unit.files);
  return found;
}

bool Tree::isBundled(const SourceFile &file) {
  return file.language == Language::Header &&
         std::any_of(path::begin(file.path), path::end(file.path), isBundledFolder);
}

} // namespace thcm
