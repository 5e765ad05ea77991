#include "tool/plan/Helpers.h"

#include "matchers/core/Declarations.h"
#include "tool/plan/Released.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm {
namespace {

namespace path = llvm::sys::path;

constexpr StringRef Folder = "aten_compat", StableFolder = "aten_compat/stable";

/// Lines between blank lines, with all of each declaration that they touch.
struct Paragraph {
  Range range;
  /// If it is no more than helpers of these names, it is needed only for them.
  std::vector<std::string> names;
  bool isKept = false;
};

struct Header {
  std::unique_ptr<SourceFile> file;
  std::vector<Paragraph> paragraphs;
};

std::vector<std::string> namesIn(const SourceFile &file, ArrayRef<Declared> all, Range range) {
  std::vector<std::string> names;
  for (size_t i = file.tokenAt(range.begin); i < file.tokenAt(range.end); ++i) {
    const int directive = file.tokens[i].directive;
    const auto *declared = llvm::find_if(all, [&](const Declared &one) { return one.first == i; });
    if (directive != None && file.directives[directive].name == "define") {
      names.push_back(file.spelling(i + 2).str());
      i = file.directives[directive].last;
    } else if (declared != all.end() && !declared->name.empty() &&
               StringRef(declared->scope).starts_with("aten") &&
               (declared->kind != Declared::Function || !declared->headHas("operator"))) {
      names.push_back(declared->name);
      i = declared->last;
    } else {
      return {};
    }
  }
  return names;
}

Header read(const std::string &path, const std::string &text) {
  Header header{std::make_unique<SourceFile>(path, text, Language::Header)};
  const SourceFile &file = *header.file;
  const DeclarationIndex index;
  const ArrayRef<Declared> all = index.of(file);
  for (unsigned begin = 0, end = 0; begin < text.size(); begin = end) {
    do
      end = std::min(text.find("\n\n", end), text.size() - 2) + 2;
    while (llvm::any_of(all, [&](const Declared &one) { return one.range().contains(end - 1); }));
    Paragraph paragraph{{begin, end}, namesIn(file, all, {begin, end})};
    // A comment that stands alone heads a section.
    paragraph.isKept = paragraph.names.empty() && file.tokenAt(begin) < file.tokenAt(end);
    header.paragraphs.push_back(std::move(paragraph));
  }
  return header;
}

/// Adds the helpers that `text` names with their namespace, and its macros.
void addUses(StringRef text, llvm::StringSet<> &used) {
  for (StringRef start : {"aten_compat::", "aten::", "ATEN_"})
    for (size_t at = text.find(start); at != StringRef::npos; at = text.find(start, at + 1)) {
      const StringRef name = text.substr(at).take_while(
          [](char c) { return llvm::isAlnum(c) || c == '_' || c == ':'; });
      used.insert_range(llvm::split(name, "::"));
    }
}

void addWords(const SourceFile &file, Range range, llvm::StringSet<> &used) {
  for (size_t i = file.tokenAt(range.begin); i < file.tokenAt(range.end); ++i) {
    const bool isOthers =
        isAccessed(file, i) || (file.is(i - 1, tok::coloncolon) &&
                                llvm::is_contained({"std", "at", "c10"}, file.spelling(i - 2)));
    // A variable may be called `size` or `list`, as some helpers are.
    const bool isVariable = llvm::all_of(file.spelling(i), llvm::isLower) &&
                            !file.is(i + 1, tok::l_paren) && !file.is(i + 1, tok::less);
    if (file.is(i, tok::raw_identifier) && !isOthers && !isVariable &&
        file.spelling(i - 2) != "include")
      used.insert(file.spelling(i));
  }
}

void keepWhatIsReached(std::map<std::string, Header> &headers, llvm::StringSet<> &used) {
  for (size_t known = SIZE_MAX; std::exchange(known, used.size()) != used.size();)
    for (Header &header : llvm::make_second_range(headers))
      for (Paragraph &one : header.paragraphs) {
        one.isKept |= llvm::any_of(one.names, [&](StringRef name) { return used.contains(name); });
        if (one.isKept)
          addWords(*header.file, one.range, used);
      }
}

/// Whether no helper is left of a header that had nothing else to give.
bool isEmptied(const Header &header) {
  auto isHelper = [](const Paragraph &one) { return !one.names.empty(); };
  return llvm::any_of(header.paragraphs, isHelper) &&
         llvm::none_of(header.paragraphs, [&](auto &one) { return isHelper(one) && one.isKept; });
}

std::string textOf(const Header &header, const llvm::StringSet<> &gone) {
  static const llvm::Regex EmptyNamespace("namespace detail \\{\n+\\} // namespace detail\n+");
  std::string text;
  for (const Paragraph &paragraph : header.paragraphs)
    if (paragraph.isKept)
      text += header.file->slice(paragraph.range);
  for (StringRef name : gone.keys())
    text = llvm::Regex("#include \"" + llvm::Regex::escape(name) + "\"\n").sub("", text);
  text = llvm::Regex("\n\n\n+").sub("\n\n", EmptyNamespace.sub("", text));
  return text == header.file->text ? text : sealed(text);
}

} // namespace

void keepUsedHelpers(const Tree &tree, Plan &plan) {
  std::map<std::string, Header> headers;
  for (const auto &[name, change] : plan)
    if (const StringRef folder = path::parent_path(name);
        (path::filename(folder) == Folder || folder.ends_with(StableFolder)) &&
        name.ends_with(".h"))
      headers.emplace(name, read(name, change.after));
  if (headers.empty())
    return;

  llvm::StringSet<> used, included;
  const Tree ported = applied(tree, plan);
  for (const SourceFile &file : ported.files()) {
    if (!file.isCode() || headers.contains(file.path))
      continue;
    if (StringRef(file.text).contains("using namespace aten_compat"))
      return;
    addUses(file.text, used);
    if (Tree::isBundled(file))
      addWords(file, {0, static_cast<unsigned>(file.text.size())}, used);
    for (const Include &include : file.includes)
      included.insert(path::filename(include.header));
  }
  // Code outside the tree may use what a copy had before.
  for (const std::string &name : llvm::make_first_range(headers))
    if (const SourceFile *copy = tree.find(name))
      addWords(*copy, {0, static_cast<unsigned>(copy->text.size())}, used);
  keepWhatIsReached(headers, used);

  llvm::StringSet<> gone;
  for (const auto &[name, header] : headers)
    if (isEmptied(header) && !tree.find(name) && !included.contains(path::filename(name)) &&
        llvm::none_of(header.file->includes, [](const Include &one) { return !one.angled; }))
      gone.insert(path::filename(name));
  for (const auto &[name, header] : headers) {
    const SourceFile *copy = tree.find(name);
    const std::string text = textOf(header, gone);
    const Range all{0, static_cast<unsigned>(copy ? copy->text.size() : 0)};
    if (gone.contains(path::filename(name)) || (copy && isSameCode(copy->text, text)))
      plan.erase(name);
    else
      plan[name] = changeOf(copy, {{name, all, text}});
  }
}

} // namespace thcm
