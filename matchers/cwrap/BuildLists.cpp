// Keeps the CMake lists in step with a port, and sees to the C++17 that the runtime needs.
#include "matchers/cwrap/Change.h"

#include "llvm/Support/Path.h"

namespace thcm::cwrap {
namespace {

namespace path = llvm::sys::path;

/// The arguments of a CMake file's commands, without their quotes.
std::vector<Range> wordsOf(const SourceFile &file) {
  std::vector<Range> words;
  StringRef text = file.text;
  for (size_t at = 0; at < text.size();) {
    size_t end =
        std::min(text.find_first_of(text[at] == '#' ? "\n" : " \t\r\n()\"", at), text.size());
    if (end > at && text[at] != '#')
      words.push_back({static_cast<unsigned>(at), static_cast<unsigned>(end)});
    at = end + 1;
  }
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

Range withQuotes(const SourceFile &file, Range word) {
  bool isQuoted = word.begin > 0 && file.text[word.begin - 1] == '"';
  return {word.begin - isQuoted, word.end + isQuoted};
}

/// The new source goes after the first native one in the list, in order among other operators'.
bool addSource(const Tree &tree, const Operator &op, Change &change) {
  std::string name = op.stem() + ".cu";
  std::vector<const SourceFile *> lists = buildFiles(tree, {"native/cuda"});
  const SourceFile *list = nullptr;
  Range anchor;
  for (const SourceFile &file : llvm::make_pointee_range(lists)) {
    bool continues = false;
    for (Range word : wordsOf(file)) {
      StringRef listed = path::filename(file.slice(word));
      bool isNative = path::parent_path(file.slice(word)).ends_with("native/cuda");
      if (isNative && listed == "*.cu")
        return true;
      continues = isNative && listed.ends_with(".cu") &&
                  (!list || (continues && listed.ends_with("Op.cu") && listed < name));
      if (continues)
        std::tie(list, anchor) = std::pair(&file, word);
    }
  }
  if (!list)
    return false;
  Range quoted = withQuotes(*list, anchor);
  StringRef quote = quoted == anchor ? "" : "\"";
  change.insert(*list, quoted.end,
                "\n" + list->indentAt(anchor.begin) + quote +
                    path::parent_path(list->slice(anchor)) + "/" + name + quote);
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
    for (Range word : list ? wordsOf(*list) : std::vector<Range>())
      if (path::filename(list->slice(word)) == path::filename(unit.main->path)) {
        change.cut(*list, withQuotes(*list, word));
        change.notes.push_back(Library::includeName(*unit.main).str() +
                               " defines nothing now and has left the build, so you can delete it");
      }
  }
}

/// True if the build already asks for C++17.
bool raiseStandard(const Tree &tree, Change &change) {
  bool isModern = false;
  std::vector<const SourceFile *> lists = buildFiles(tree, {"-std=c++", "CUDA_STANDARD"});
  for (const SourceFile &file : llvm::make_pointee_range(lists)) {
    StringRef previous;
    for (Range word : wordsOf(file)) {
      StringRef text = file.slice(word);
      StringRef line = text.starts_with("-std=") ? file.slice(file.lineAt(word.begin)) : "";
      bool isFlag = (line.contains("NVCC_FLAGS") || line.contains("CUDA_FLAGS")) &&
                    text.consume_front("-std=c++");
      unsigned year = 0;
      if (!std::exchange(previous, text).ends_with("CUDA_STANDARD") && !isFlag)
        continue;
      if (text.getAsInteger(10, year))
        continue;
      if (year != 11 && year != 14) {
        isModern = true;
        continue;
      }
      if (!change.isGone({file.path, word.end - 1}))
        change.replace(file, {word.end - 2, word.end}, "17");
      change.notes.push_back("the runtime needs C++17 (CUDA 11 or later), so " + file.path +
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
  bool isListed = addSource(framework.tree, op, change);
  if (!isListed)
    change.notes.emplace_back("no CMake list names native/cuda, so add the file to your build");
  dropEmptiedSources(framework, op, change);
  return raiseStandard(framework.tree, change) && isListed;
}

} // namespace thcm::cwrap
