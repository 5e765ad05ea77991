#include "matchers/build/Commands.h"

#include "matchers/build/ShellTests.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

constexpr StringRef Blanks = " \t\r\n\\";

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
    else if (c == '(' && (depth || (at && StringRef("$=").contains(line[at - 1]))))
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

/// An `if` or a `case`: the tests of the branches that were passed by, then that of this one.
using Block = std::vector<PythonTest>;

class CommandReader {
public:
  explicit CommandReader(const SourceFile &file) : file(file), isMake(isMakefile(file)) {}

  std::vector<Command> read() {
    for (Range range : logicalLines(file.text)) {
      StringRef line = file.slice(range);
      if (isMake && !line.starts_with("\t"))
        readMakeLine(line.trim());
      else
        readShellLine(line);
    }
    // A recipe, and a function of the shell, sees what is assigned below it.
    for (auto [command, rule] : llvm::zip(commands, ruleOfCommand)) {
      Variants spelled = std::exchange(command.variants, {});
      for (const Variant &variant : spelled)
        llvm::append_range(command.variants, values.expand(variant));
      if (!command.variants.empty())
        command.words = wordsOf(withDefaults(command.variants[0].text));
      if (isMake && !spelled.empty())
        runForTargets(command, spelled[0], rule);
      command.exports = exports;
    }
    return std::move(commands);
  }

private:
  /// Nothing if the code is never run.
  std::optional<Conditions> conditions() const {
    Conditions all = {{"True", true}};
    for (const Block &block : blocks)
      for (const auto &[test, holds] : block)
        if (all.try_emplace(test, holds).first->second != holds)
          return std::nullopt;
    all.erase("True");
    return all;
  }

  /// The script sets a variable of the environment where the test holds: "@" in `edit`.
  PythonTest exported(StringRef test, unsigned offset, std::string edit) {
    static const llvm::Regex Noise("^(if.*|test|shell|[a-z][a-z]?)$");
    std::string name = "BUILD";
    for (StringRef rest = test; !(rest = rest.drop_until(llvm::isAlnum)).empty();) {
      StringRef word = rest.take_while(llvm::isAlnum);
      name += Noise.match(word) || name.size() > 24 ? "" : "_" + word.upper();
      rest = rest.drop_front(word.size());
    }
    while (exports.contains("os.environ.get(" + literal(name) + ")"))
      name += "_TOO";
    std::string python = "os.environ.get(" + literal(name) + ")";
    exports[python] = {offset, edit.replace(edit.rfind('@'), 1, "export " + name + "=1")};
    return {python, true};
  }

  void nextBranch() {
    if (!blocks.empty() && !blocks.back().empty())
      blocks.back().back().second ^= true;
  }

  void assign(StringRef name, StringRef how, StringRef value, ShellValues &known) const {
    std::optional<Conditions> when = conditions();
    if (!when || (how == "?" && known.has(name)))
      return;
    std::string text = value.str();
    if (how == "+" && known.has(name))
      text = ("${" + name + "} " + value).str();
    else if (how == "?" && value.find_first_of(" \t$") == StringRef::npos)
      text = ("${" + name + ":-" + value + "}").str();
    known.assign(name, *when, known.expand({.text = text}, !isMake || how == ":" ? "" : name));
  }

  void readMakeLine(StringRef line) {
    static const llvm::Regex Opens("^ifn?(eq|def)[ \t(]"),
        Assignment(
            "^(([^:=]+):)?[ \t]*(export[ \t]+|override[ \t]+)?([A-Za-z_0-9]+)[ \t]*([:?+]*)=(.*)");
    bool isElse = line.consume_front("else");
    if (isElse)
      nextBranch();
    llvm::SmallVector<StringRef> parts;
    if (line = line.ltrim(); Opens.match(line)) {
      if (!isElse || blocks.empty())
        blocks.emplace_back();
      std::optional<PythonTest> test = makeTest(line, values);
      blocks.back().push_back(test ? *test : exported(line, file.rangeOf(line).end, "\n@"));
    } else if (line == "endif" && !blocks.empty()) {
      blocks.pop_back();
    } else if (!Assignment.match(line, &parts)) {
      rule = line.contains(':') ? line : rule;
    } else if (parts[2].empty()) {
      assign(parts[4], parts[5], parts[6].trim(), values);
    } else {
      for (const std::string &target : plainWords(parts[2]))
        forTargets[target].push_back({blocks, parts[4], parts[5], parts[6].trim()});
    }
  }

  std::vector<std::string> plainWords(StringRef text) const {
    Variants variants = values.expand({.text = text.str()});
    return variants.empty() ? std::vector<std::string>() : wordsOf(withDefaults(variants[0].text));
  }

  /// Fills in $@ and $<, and the variables that a target has of its own.
  void runForTargets(Command &command, const Variant &recipe, StringRef header) {
    // A static pattern rule has its own targets before the pattern.
    auto [left, right] = header.rsplit(':');
    std::vector<std::string> inputs = plainWords(right);
    Variants found;
    auto runFor = [&](StringRef target, StringRef stem) {
      ShellValues known = values;
      for (const auto &[where, name, how, value] : forTargets.lookup(target)) {
        blocks = where;
        assign(name, how, value, known);
      }
      std::string input = inputs.empty() ? "$<" : inputs[0];
      if (size_t at = input.find('%'); at != std::string::npos)
        input.replace(at, 1, stem);
      for (Variant &variant : known.expand(recipe)) {
        for (auto [sign, text] :
             {std::pair<StringRef, StringRef>("$@", target), {"$<", input}, {"$^", input}})
          variant.text = llvm::join(llvm::split(variant.text, sign), text);
        found.push_back(std::move(variant));
      }
    };
    for (const std::string &target : plainWords(left.substr(left.rfind(':') + 1))) {
      runFor(target, "%");
      auto [before, after] = StringRef(target).split('%');
      for (StringRef other : forTargets.keys())
        if (StringRef stem = other;
            before != target && stem.consume_front(before) && stem.consume_back(after))
          runFor(other, stem);
    }
    if (!found.empty())
      command.variants = std::move(found);
  }

  void readShellLine(StringRef line) {
    size_t chained = 0;
    for (StringRef part : splitCommands(line)) {
      StringRef text = part.trim(Blanks), after = line.substr(part.end() - line.begin());
      if (text.empty())
        continue;
      // A recipe's own blocks and variables last for one line, and cannot tell Python anything.
      if (isMake || !readStructure(text, after))
        addCommand(text);
      if (isMake)
        continue;
      // In `[ test ] && command`, the test is the command's condition.
      bool chains = after.starts_with("&&") || after.starts_with("||");
      if (chains && opening.empty() && (text.starts_with("[") || text.starts_with("test "))) {
        std::optional<PythonTest> test = shellTest(text, values);
        if (!test)
          test = exported(text, file.rangeOf(text).begin, (text + " && @; ").str());
        blocks.push_back({{test->first, test->second == after.starts_with("&&")}});
        ++chained;
      } else if (!chains) {
        blocks.resize(blocks.size() - std::min(std::exchange(chained, 0), blocks.size()));
      }
    }
    if (isMake)
      folder.clear();
  }

  /// Takes keywords off `text`. Returns whether that leaves no command.
  bool readStructure(StringRef &text, StringRef after) {
    static const llvm::Regex For("^for[ \t]+([A-Za-z_0-9]+)([ \t]+in[ \t](.*))?");
    auto takes = [&](StringRef keyword) {
      bool found = text.take_until(llvm::isSpace) == keyword;
      text = found ? text.drop_front(keyword.size()).ltrim(Blanks) : text;
      return found;
    };
    const unsigned start = file.rangeOf(text).begin;
    if (takes("then") && !blocks.empty()) {
      StringRef spelled = file.slice({opening.empty() ? start : file.rangeOf(opening).begin, start})
                              .rtrim(" \t\r\n;");
      std::optional<PythonTest> test = shellTest(spelled, values);
      blocks.back().push_back(test ? *test
                                   : exported(spelled, start + 4, text.empty() ? " @" : " @;"));
      opening = "";
    }
    if (takes("else"))
      nextBranch();
    takes("do");
    if (bool isFirst = takes("if"); isFirst || takes("elif")) {
      isFirst ? (void)blocks.emplace_back() : nextBranch();
      opening = text;
    } else if (takes("case")) {
      blocks.emplace_back();
      cases.push_back(blocks.size());
      // The first pattern may share the line.
      return !after.starts_with(")") || readStructure(text = text.rsplit(" in ").second, after);
    } else if ((takes("fi") || takes("esac")) && !blocks.empty()) {
      std::erase(cases, blocks.size());
      blocks.pop_back();
    } else if (llvm::is_contained(cases, blocks.size()) && after.starts_with(")")) {
      nextBranch();
      blocks.back().push_back(exported(text, file.rangeOf(after).begin + 1, " @;"));
      return true;
    } else if (llvm::SmallVector<StringRef> parts; For.match(text, &parts)) {
      values.assignEach(parts[1], plainWords(parts[2].empty() ? "$@" : parts[3]));
      return true;
    }
    return text.empty() || readAssignment(text);
  }

  bool readAssignment(StringRef text) {
    static const llvm::Regex Assignment("^((export|local|readonly)[ \t]+)?([A-Za-z_0-9]+)(\\+?)="
                                        R"(("[^"]*"|'[^']*'|\$?\([^)]*\)|`[^`]*`|[^ ]*)$)");
    llvm::SmallVector<StringRef> parts;
    if (!Assignment.match(text, &parts))
      return false;
    StringRef value = parts[5];
    if (value.size() > 1 && StringRef("(\"'").contains(value[0]))
      value = value.drop_front().drop_back();
    assign(parts[3], parts[4], value, values);
    return true;
  }

  void addCommand(StringRef part) {
    StringRef text = withoutPrefixes(part);
    if (text.empty())
      return;
    Command command{.range = file.rangeOf(text), .words = plainWords(text), .folder = folder};
    if (std::optional<Conditions> when = conditions())
      command.variants =
          isMake ? Variants{{*when, text.str()}} : values.expand({*when, text.str()});
    if (command.words.size() == 2 && command.words[0] == "cd")
      folder = resolvePath(folder, command.words[1]);
    commands.push_back(std::move(command));
    ruleOfCommand.push_back(rule);
  }

  struct TargetAssignment {
    std::vector<Block> blocks;
    StringRef name, how, value;
  };

  const SourceFile &file;
  const bool isMake;
  ShellValues values;
  std::vector<Block> blocks;
  /// The depths of the blocks that are `case` statements.
  std::vector<size_t> cases;
  /// The start of the test of an `if` whose `then` is still to come.
  StringRef opening;
  /// The head of the rule of make that the recipe lines now belong to.
  StringRef rule;
  llvm::StringMap<std::vector<TargetAssignment>> forTargets;
  std::map<std::string, Insertion> exports;
  std::string folder;
  std::vector<Command> commands;
  std::vector<StringRef> ruleOfCommand;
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
    std::string word;
    char quote = 0;
    for (piece = piece.rtrim('\\'); !piece.empty(); piece = piece.drop_front())
      if (piece.starts_with("\\\"") && quote != '\'')
        word += (piece = piece.drop_front())[0];
      else if (quote ? piece[0] == quote : piece[0] == '"' || piece[0] == '\'')
        quote = quote ? '\0' : piece[0];
      else
        word += piece[0];
    if (!word.empty())
      words.push_back(std::move(word));
  }
  return words;
}

std::vector<Command> commandsOf(const SourceFile &file) { return CommandReader(file).read(); }

} // namespace thcm::build
