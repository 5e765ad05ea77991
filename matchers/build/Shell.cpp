// Reads Makefiles and shell scripts as lines of words, which is all that their flags need.
#include "matchers/build/Commands.h"
#include "matchers/build/Variables.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

/// Quotes around one word belong to its item. Those around several belong to none.
void unquote(Word &word, bool isWholeValue) {
  StringRef text = word.text, inner = text.ltrim("\"'(");
  bool opens = inner.size() != text.size();
  auto isStray = [&](char c) {
    if (c == ')')
      return inner.count(')') > inner.count('(');
    return (c == '"' || c == '\'') && inner.count(c) % 2 == 1;
  };
  while (!inner.empty() && isStray(inner.back()))
    inner = inner.drop_back();
  bool isQuoted = opens && text.front() == text.back();
  word.range.begin += inner.begin() - text.begin();
  word.range.end = word.range.begin + inner.size();
  word.item = isQuoted && !isWholeValue ? word.item : word.range;
  word.text = inner.str();
}

class ShellReader {
public:
  ShellReader(const Tree &tree, const SourceFile &file)
      : tree(tree), file(file), isMake(isMakefile(file)) {}

  Script read() {
    for (Range line : logicalLines(file.text))
      readLine(line);
    target.hasUnknownSources |= target.sources.empty();
    return {.path = file.path, .targets = {target}, .lists = std::move(variables).lists()};
  }

private:
  void readLine(Range line) {
    static const llvm::Regex Message("^[ \t]*@?(echo|printf|ifn?eq|\\$\\((info|warning|error))"),
        Assignment("^[ \t]*((export|override|local|readonly)[ \t]+)?([A-Za-z_][A-Za-z0-9_]*)"
                   "[ \t]*([:?+]*)=[ \t]*(.*)"),
        ShellValue(R"(^("[^"]*"|'[^']*'|\([^)]*\)|[^ ;]*)(.*))"),
        For("for +([A-Za-z_0-9]+) +in +([^;]*)"),
        Foreach(R"(\$\(foreach +([A-Za-z_0-9]+) *, *([^,]*),)");
    StringRef text = file.slice(line);
    llvm::SmallVector<StringRef> parts, value;
    if (Message.match(text))
      return;
    if (For.match(text, &parts) || Foreach.match(text, &parts))
      add(parts[1], false, parts[2]);
    if (!Assignment.match(text, &parts))
      return add("", false, text);
    if (isMake && !text.starts_with("\t"))
      return add(parts[3], parts[4] == "+", parts[5]);
    // In the shell, a command may follow.
    ShellValue.match(parts[5], &value);
    add(parts[3], parts[4] == "+", value[1]);
    if (!value[2].empty())
      add("", false, value[2]);
  }

  void add(StringRef variable, bool appends, StringRef text) {
    std::vector<Word> words = splitWords(file, file.rangeOf(text), " \t\r\n;");
    for (Word &word : words) {
      unquote(word, !variable.empty() && words.size() == 1);
      note(word.text);
    }
    std::erase_if(words, [](const Word &word) { return word.text.empty(); });
    variables.add(variable, appends, std::move(words));
  }

  /// A script changes folders as it likes, so sources are matched by their names.
  void note(StringRef word) {
    if (word.starts_with("-l"))
      target.libraries.push_back(word.drop_front(2).str());
    if (std::optional<Language> language = languageOf(word); !language || *language > Language::C)
      return;
    StringRef name = llvm::sys::path::filename(word);
    StringRef folder = folderOf(tree, {.path = file.path});
    target.hasUnknownSources |= name.find_first_of("*%$") != StringRef::npos;
    for (const Unit &unit : tree.units())
      if (llvm::sys::path::filename(unit.main->path) == name && isUnder(unit.main->path, folder))
        target.sources.push_back(unit.main->path);
  }

  const Tree &tree;
  const SourceFile &file;
  const bool isMake;
  Variables variables;
  Target target{.kind = Target::Kind::Commands, .usesCuda = true};
};

} // namespace

Script readShell(const Tree &tree, const SourceFile &file) {
  return ShellReader(tree, file).read();
}

} // namespace thcm::build
