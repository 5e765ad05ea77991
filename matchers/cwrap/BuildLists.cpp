// Keeps the CMake lists in step with a port, and sees to the C++17 that the runtime needs.
#include "matchers/cwrap/Change.h"

#include "matchers/build/Standard.h"

#include "llvm/Support/Path.h"

namespace thcm::cwrap {
namespace {

namespace path = llvm::sys::path;

std::vector<build::Word> wordsOf(const Framework &framework, const SourceFile &file) {
  std::vector<build::Word> words;
  for (const build::WordList &list : framework.scriptOf(file).lists)
    llvm::append_range(words, list.words);
  return words;
}

/// The CMake files in which one of `words` occurs.
std::vector<const SourceFile *> buildFiles(const Tree &tree, ArrayRef<StringRef> words) {
  std::vector<const SourceFile *> found;
  for (const SourceFile &file : tree.files())
    if (file.language == Language::CMake &&
        llvm::any_of(words, [&](StringRef word) { return StringRef(file.text).contains(word); }))
      found.push_back(&file);
  return found;
}

/// The new source goes after the first native one in the list, in order among other operators'.
bool addSource(const Framework &framework, const Operator &op, Change &change) {
  std::string name = op.stem() + ".cu";
  std::vector<const SourceFile *> lists = buildFiles(framework.tree, {"native/cuda"});
  const SourceFile *list = nullptr;
  build::Word anchor;
  for (const SourceFile &file : llvm::make_pointee_range(lists)) {
    bool continues = false;
    for (const build::Word &word : wordsOf(framework, file)) {
      StringRef listed = path::filename(word.text);
      bool isNative = path::parent_path(word.text).ends_with("native/cuda");
      if (isNative && listed == "*.cu")
        return true;
      continues = isNative && listed.ends_with(".cu") && !word.range.empty() &&
                  (!list || (continues && listed.ends_with("Op.cu") && listed < name));
      if (continues)
        std::tie(list, anchor) = std::pair(&file, word);
    }
  }
  if (!list)
    return false;
  // It is written as its neighbour is, but for the file's name.
  unsigned folderEnd = anchor.range.end - path::filename(anchor.text).size();
  change.insert(*list, anchor.item.end,
                "\n" + list->indentAt(anchor.item.begin) +
                    list->slice({anchor.item.begin, folderEnd}) + name +
                    list->slice({anchor.range.end, anchor.item.end}));
  return true;
}

bool isEmptied(const Library &library, const SourceFile &file, const Change &change) {
  return llvm::all_of(library.items(file), [&](const Item &item) {
    return change.isGone(item) || file.slice(item.range).starts_with("#");
  });
}

void dropEmptiedSources(const Framework &framework, const Operator &op, Change &change) {
  for (const Unit &unit : framework.tree.units()) {
    if (!framework.library.holds(*unit.main))
      continue;
    auto isSource = [](const SourceFile *file) { return file->language != Language::Header; };
    auto sources = llvm::make_filter_range(unit.files, isSource);
    if (llvm::none_of(op.reach.own,
                      [&](auto *one) { return llvm::is_contained(sources, one->item->file); }) ||
        !llvm::all_of(sources, [&](const SourceFile *file) {
          return framework.library.holds(*file) && isEmptied(framework.library, *file, change);
        }))
      continue;
    const SourceFile *list =
        framework.tree.find((path::parent_path(unit.main->path) + "/CMakeLists.txt").str());
    for (const build::Word &word : list ? wordsOf(framework, *list) : std::vector<build::Word>())
      if (path::filename(word.text) == path::filename(unit.main->path)) {
        change.cut(*list, word.item);
        change.notes.push_back(Library::includeName(*unit.main).str() +
                               " defines nothing now and has left the build, so you can delete it");
      }
  }
}

/// True if the build already asks nvcc for C++17. The host compiler's standard stays.
bool raiseStandard(const Framework &framework, Change &change) {
  bool isModern = false;
  for (const SourceFile *file : buildFiles(framework.tree, {"std=", "CUDA_STANDARD"}))
    for (const build::WordList &list : framework.scriptOf(*file).lists) {
      if (!StringRef(list.variable).contains("CUDA") && !StringRef(list.variable).contains("NVCC"))
        continue;
      for (const build::Pin &pin : build::pinsIn(list)) {
        isModern = pin.version >= build::RuntimeStandard;
        if (isModern)
          continue;
        if (!change.isGone({file->path, pin.digits().begin}))
          change.replace(*file, pin.digits(), llvm::Twine(build::RuntimeStandard));
        change.notes.push_back("the runtime needs C++17 (CUDA 11 or later), so " + file->path +
                               " now asks nvcc for it, for all CUDA sources");
        return false;
      }
    }
  if (!isModern)
    change.notes.emplace_back(
        "the runtime needs nvcc -std=c++17 (CUDA 11 or later), and this folder "
        "does not set the standard: raise it where CUDA_NVCC_FLAGS is set");
  return isModern;
}

} // namespace

bool updateBuild(const Framework &framework, const Operator &op, Change &change) {
  bool isListed = addSource(framework, op, change);
  if (!isListed)
    change.notes.emplace_back("no CMake list names native/cuda, so add the file to your build");
  dropEmptiedSources(framework, op, change);
  return raiseStandard(framework, change) && isListed;
}

} // namespace thcm::cwrap
