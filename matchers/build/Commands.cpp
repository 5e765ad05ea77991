#include "matchers/build/Commands.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

/// Past this, variables that are defined in terms of each other are no longer expanded.
constexpr unsigned MaxExpansions = 200;

using Values = llvm::StringMap<std::string>;

/// Replaces $X, ${X}, ${X[@]} and $(X). One that is not known stays as it is.
std::string expand(std::string text, const Values &values) {
  static const llvm::Regex Use(R"(^\$([A-Za-z_0-9]+|\{[A-Za-z_0-9]+(\[@])?}|\([A-Za-z_0-9]+\)))");
  unsigned expansions = 0;
  for (size_t at = 0; (at = text.find('$', at)) != std::string::npos;) {
    llvm::SmallVector<StringRef> parts;
    auto value = Use.match(StringRef(text).substr(at), &parts)
                     ? values.find(parts[1].trim("{}()[@]"))
                     : values.end();
    if (value == values.end() || ++expansions > MaxExpansions)
      ++at;
    else
      text.replace(at, parts[0].size(), value->second);
  }
  return text;
}

/// The parts of a line between `;`, `&` and `|`, where those stand outside quotes and `$(...)`.
std::vector<StringRef> splitCommands(StringRef line) {
  std::vector<StringRef> parts;
  char quote = 0;
  size_t begin = 0, depth = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    char c = line[at];
    if (c == '\\')
      ++at;
    else if (quote ? c == quote : c == '"' || c == '\'' || c == '`')
      quote = quote ? '\0' : c;
    else if (quote)
      continue;
    else if (c == '(' && (depth || line.take_front(at).ends_with("$")))
      ++depth;
    else if (c == ')' && depth)
      --depth;
    else if (!depth && StringRef(";&|)").contains(c) && !line.take_front(at).ends_with(">"))
      parts.push_back(line.slice(std::exchange(begin, at + 1), at));
  }
  parts.push_back(line.substr(begin));
  return parts;
}

/// From the program's name on.
StringRef withoutPrefixes(StringRef command) {
  static const llvm::Regex Prefix(
      "^([ \t\r\n\\\\@+({!-]+|(if|elif|then|else|do|time|exec)[ \t]|[A-Za-z_0-9]+=[^ \t]*[ \t])");
  for (llvm::SmallVector<StringRef> parts; Prefix.match(command, &parts);)
    command = command.drop_front(parts[0].size());
  return command.rtrim(" \t\r\n\\");
}

class CommandReader {
public:
  explicit CommandReader(const SourceFile &file) : file(file), isMake(isMakefile(file)) {}

  std::vector<Command> read() {
    std::vector<StringRef> lines;
    for (Range line : logicalLines(file.text)) {
      StringRef text = file.slice(line);
      bool isRecipe = isMake && text.starts_with("\t");
      if (isRecipe || (!assign(text) && !isMake))
        lines.push_back(text);
    }

    std::vector<Command> commands;
    for (StringRef line : lines) {
      std::vector<StringRef> parts = splitCommands(line);
      for (StringRef part : parts)
        if (StringRef text = withoutPrefixes(part); !text.empty()) {
          unsigned begin = text.begin() - file.text.data();
          commands.push_back({.range = {begin, static_cast<unsigned>(begin + text.size())},
                              .words = wordsOf(expand(text.str(), values)),
                              .sureWords = wordsOf(expand(text.str(), sureValues))});
        }
    }
    return commands;
  }

private:
  /// Returns whether the line is an assignment and nothing else.
  bool assign(StringRef line) {
    static const llvm::Regex Opens("^[ \t]*(if|ifn?eq|ifn?def)[ \t(]"),
        Closes("(^|;)[ \t]*(fi|endif)[ \t\r]*$"),
        Assignment("^[ \t]*(export[ \t]+)?([A-Za-z_0-9]+)[ \t]*([:?+]*)=(.*)"),
        OneValue(R"(^("[^"]*"|'[^']*'|\$?\([^)]*\)|`[^`]*`|[^ ;]*)[[:space:]]*$)");
    depth += Opens.match(line) - Closes.match(line);
    llvm::SmallVector<StringRef> parts;
    if (!Assignment.match(line, &parts) || !(isMake || OneValue.match(parts[4])))
      return false;
    StringRef value = parts[4].trim();
    if (!isMake && value.starts_with("("))
      value = value.drop_front().drop_back();
    for (Values *known : {&values, &sureValues}) {
      if (known == &sureValues && depth > 0)
        continue;
      std::string old = known->lookup(parts[2]);
      (*known)[parts[2]] =
          (parts[3] == "+" ? old + " " : "") + expand(value.str(), {{parts[2], old}});
    }
    return true;
  }

  const SourceFile &file;
  const bool isMake;
  /// The second leaves out what is assigned under a condition.
  Values values, sureValues;
  int depth = 0;
};

} // namespace

bool isMakefile(const SourceFile &file) {
  return !file.path.ends_with(".sh") && !file.path.ends_with(".bash");
}

std::vector<Range> logicalLines(StringRef text) {
  std::vector<Range> lines;
  for (unsigned begin = 0, at = 0; at < text.size(); begin = ++at) {
    auto startsComment = [&] {
      return text[at] == '#' && (at == begin || text[at - 1] == ' ' || text[at - 1] == '\t');
    };
    for (; at < text.size() && text[at] != '\n' && !startsComment(); ++at)
      if (text[at] == '\\')
        at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    at = std::min<size_t>(at, text.size());
    lines.push_back({begin, at});
    at = std::min(text.find('\n', at), text.size());
  }
  return lines;
}

std::vector<std::string> wordsOf(StringRef command) {
  llvm::SmallVector<StringRef> pieces;
  llvm::SplitString(command, pieces, " \t\r\n");
  std::vector<std::string> words;
  for (StringRef piece : pieces) {
    std::string word = piece.rtrim('\\').str();
    std::erase_if(word, [](char c) { return c == '"' || c == '\''; });
    if (!word.empty())
      words.push_back(std::move(word));
  }
  return words;
}

std::vector<Command> commandsOf(const SourceFile &file) { return CommandReader(file).read(); }

} // namespace thcm::build
