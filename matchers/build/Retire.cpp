#include "matchers/build/Retire.h"

#include "matchers/build/Commands.h"
#include "matchers/core/Edits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

namespace thcm::build {
namespace {

struct Line {
  /// With its comment and its line ending, and without.
  Range whole;
  StringRef code;
  bool isComment = false, isRecipe = false, isGone = false;
  /// How many of the shell's blocks it stands in.
  int depth = 0;
  /// Whether it must stay for what is inserted into it.
  bool isPinned = false;

  bool isBlank() const { return code.empty() && !isComment; }
  StringRef program() const { return code.ltrim("@- ").take_until(llvm::isSpace).rtrim(';'); }
  bool opens() const {
    return llvm::is_contained({"if", "for", "while", "ifeq", "ifneq", "ifdef", "ifndef"},
                              program()) &&
           !closes();
  }
  bool closes() const {
    static const llvm::Regex End("(^|; *)(fi|done)$");
    return End.match(code);
  }
};

bool speaksOfCompiling(StringRef text) {
  static const llvm::Regex Words("nvcc|compil|kernel", llvm::Regex::IgnoreCase);
  return Words.match(text);
}

bool uses(StringRef code, StringRef variable) {
  return llvm::Regex("\\$[({]?" + variable.str() + "([^A-Za-z0-9_]|$)").match(code);
}

class Retirer {
public:
  Retirer(Finding &finding, const SourceFile &file)
      : finding(finding), file(file), isMake(isMakefile(file)) {
    int depth = 0;
    for (Range range : logicalLines(file.text)) {
      range.begin = std::max(range.begin, file.lineAt(0).begin);
      Line line{{range.begin, file.lineAt(range.end).end}, file.slice(range).trim().rtrim("\\ \t")};
      line.isComment = line.code.empty() && !file.slice(line.whole).trim().empty();
      line.isRecipe = isMake && file.text[range.begin] == '\t';
      depth -= !isMake &&
               (line.code == "}" || llvm::is_contained({"fi", "done", "esac"}, line.program()));
      line.depth = depth;
      depth += !isMake && (line.opens() || line.program() == "case" || line.code.ends_with("{"));
      line.isPinned = llvm::any_of(
          finding.edits, [&](const Edit &edit) { return line.whole.contains(edit.range.begin); });
      lines.push_back(line);
    }
  }

  void run(ArrayRef<Range> commands, StringRef instead) {
    for (Range command : commands)
      remove(command);
    removeAnnouncements();
    if (isMake)
      removeRules();
    do
      removeBlocks();
    while (removeVariable());
    if (!isMake) {
      fillBranches();
      joinFolders();
    }
    const bool isEmptied =
        llvm::all_of(lines, [](const Line &one) { return one.isGone || one.code.empty(); });
    std::string remark = isEmptied ? "# " + instead.str() + "\n" : "";
    for (const Line &line : lines)
      if (line.isGone)
        finding.replace(line.whole, std::exchange(remark, ""));
    for (const auto &[range, text] : replaced)
      if (!lineAt(range.begin).isGone)
        finding.replace(range, text);
  }

private:
  Line &lineAt(unsigned offset) {
    return *llvm::partition_point(lines, [&](const Line &one) { return one.whole.end <= offset; });
  }

  /// A command that shares its line leaves one that does nothing.
  void remove(Range command) {
    Line &line = lineAt(command.begin);
    const Range code = file.rangeOf(line.code.ltrim("@- \t"));
    if (command.begin <= code.begin && code.end <= command.end && !line.isPinned)
      line.isGone = true;
    else
      replaced.emplace_back(command, "true");
    static const llvm::Regex Idle(
        "^((for|if) [^;]*; *(do|then) true; *(done|fi)|true( *(&&|;) *true)+|"
        "cd [A-Za-z0-9_]+ && true && cd \\.\\./?|\\(cd [^ ]+ && true\\))$");
    line.isGone |= !line.isPinned && Idle.match(codeLeftOf(line));
  }

  std::string codeLeftOf(const Line &line) const {
    std::vector<Edit> edits;
    for (const auto &[range, text] : replaced)
      if (file.rangeOf(line.code).contains(range))
        edits.push_back({.range = range, .text = text});
    return line.isGone ? "" : editedText(file.text, file.rangeOf(line.code), inOrder(edits));
  }

  /// The comments and echoes above a command that went, up to the last one that does other work.
  void removeAnnouncements() {
    bool leadsToGone = false, isPastCd = false;
    for (Line &line : llvm::reverse(lines)) {
      const bool isRemark = line.isComment || (line.program() == "echo" &&
                                               line.code.find_first_of(">|;&") == StringRef::npos);
      isPastCd &= !line.isGone;
      if (line.isGone)
        leadsToGone = true;
      else if (line.program() == "cd")
        isPastCd = true;
      else if (isRemark && !line.isPinned && !file.slice(line.whole).starts_with("#!"))
        line.isGone = leadsToGone && (isPastCd ? file.slice(line.whole).contains("nvcc")
                                               : speaksOfCompiling(file.slice(line.whole)));
      else if (!line.isBlank() && line.program() != "rm")
        leadsToGone = false;
    }
  }

  static bool doesNothing(const Line &line) {
    return line.isGone || line.code.empty() ||
           (llvm::is_contained({"then", "do", "else"}, line.code) && !line.isPinned);
  }

  void removeBlocks() {
    for (size_t first = lines.size(); first-- > 0;) {
      if (!lines[first].opens() || lines[first].isPinned)
        continue;
      size_t last = first + 1;
      while (last < lines.size() && doesNothing(lines[last]))
        ++last;
      const auto block =
          llvm::MutableArrayRef(lines).slice(first, std::min(last + 1, lines.size()) - first);
      if (llvm::is_contained({"fi", "done", "endif"}, block.back().code) &&
          !block.back().isPinned && llvm::any_of(block, std::mem_fn(&Line::isGone)))
        for (Line &line : block)
          line.isGone = true;
    }
  }

  /// Each branch of a block that stays needs a command.
  void fillBranches() {
    static const llvm::Regex Opener(R"((then|do|else|[{(]|&&|\|\|)$)"),
        Closer(R"(^(fi|done|else|elif|[})])($|[^a-z]))");
    const Line *previous = nullptr;
    Line *gone = nullptr;
    for (Line &line : lines) {
      if (line.isGone && !line.code.empty())
        gone = &line;
      if (line.isGone || line.code.empty())
        continue;
      if (gone && previous && Opener.match(previous->code) &&
          (Closer.match(line.code) || previous->code.ends_with("&&") ||
           previous->code.ends_with("||"))) {
        keepAsNothing(*gone);
      }
      previous = &line;
      gone = nullptr;
    }
  }

  /// `cd src`, a command that went, and `cd ..`.
  void joinFolders() {
    static const llvm::Regex Cd("^cd +([A-Za-z0-9_./-]+)$");
    std::vector<Line *> run;
    std::filesystem::path folder;
    bool hasGone = false;
    auto finish = [&] {
      const std::string joined = StringRef(folder.lexically_normal().string()).rtrim('/').str();
      if (hasGone && run.size() > 1) {
        for (Line *line : run)
          line->isGone = line != run.front() || joined == ".";
        replaced.emplace_back(file.rangeOf(run.front()->code), "cd " + joined);
      }
      run.clear();
      folder.clear();
      hasGone = false;
    };
    for (Line &line : lines) {
      llvm::SmallVector<StringRef> parts;
      if (line.isGone) {
        hasGone |= !run.empty();
      } else if (Cd.match(line.code, &parts) && parts[1] != "-" && !line.isPinned) {
        run.push_back(&line);
        folder /= parts[1].str();
      } else if (!line.isBlank()) {
        finish();
      }
    }
    // Nothing is left to run in the last folder.
    for (Line *line : run)
      line->isGone = hasGone;
  }

  /// The name and the value, if the line only assigns a variable that no other program sees.
  std::optional<std::pair<StringRef, StringRef>> assignmentIn(const Line &line) const {
    static const llvm::Regex ForMake("^([A-Za-z_][A-Za-z0-9_]*) *[:?+]?= *(.*)$"),
        ForShell(R"re(^([A-Za-z_][A-Za-z0-9_]*)\+?=("[^"]*"|'[^']*'|\$\(.*\)|[^[:blank:];]*)$)re");
    llvm::SmallVector<StringRef> parts;
    if (line.isRecipe || !(isMake ? ForMake : ForShell).match(line.code, &parts))
      return std::nullopt;
    return std::pair(parts[1], parts[2]);
  }

  bool removeVariable() {
    for (const Line &candidate : lines) {
      const auto assignment = assignmentIn(candidate);
      if (candidate.isGone || !assignment)
        continue;
      const StringRef name = assignment->first;
      const llvm::Regex word("(^|[^A-Za-z0-9_])" + name.str() + "([^A-Za-z0-9_]|$)");
      auto assigns = [&](const Line &line) {
        const auto other = assignmentIn(line);
        return other && other->first == name && line.depth == 0 && !line.isPinned;
      };
      // These reach the programs that are left, without being named.
      if (name.ends_with("PATH") && name != "CUDA_PATH")
        continue;
      if (llvm::is_contained({"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CUDA_HOME"}, name) ||
          llvm::none_of(
              lines,
              [&](auto &line) { return uses(line.code, name) && !uses(codeLeftOf(line), name); }) ||
          llvm::any_of(lines,
                       [&](auto &line) { return !assigns(line) && word.match(codeLeftOf(line)); }))
        continue;
      for (size_t i = 0; i < lines.size(); ++i)
        if (!lines[i].isGone && assigns(lines[i]))
          removeWithHeading(i, i + 1);
      return true;
    }
    return false;
  }

  /// A comment goes with the last of the lines that it stands above.
  void removeWithHeading(size_t first, size_t end) {
    for (Line &line : llvm::MutableArrayRef(lines).slice(first, end - first))
      line.isGone = true;
    while (end < lines.size() && lines[end].isGone)
      ++end;
    while (first > 0 && lines[first - 1].isGone)
      --first;
    const bool standsAlone = first > 1 && lines[first - 2].isBlank();
    if (standsAlone && lines[first - 1].isComment && (end == lines.size() || lines[end].isBlank()))
      lines[first - 1].isGone = true;
  }

  std::string expanded(StringRef word) const {
    ShellValues values;
    for (const Line &line : lines)
      if (const auto assignment = assignmentIn(line))
        values.assign(assignment->first, {}, values.expand({{}, assignment->second.str()}));
    const Variants all = values.expand({{}, word.str()});
    return all.empty() ? "" : all.front().text;
  }

  /// The rule that starts at `head` made nothing but what is gone. Returns where it ends.
  std::optional<size_t> emptiedRule(size_t head) const {
    size_t end = head + 1;
    bool hasGone = false;
    for (; end < lines.size() && lines[end].isRecipe; ++end) {
      hasGone |= lines[end].isGone;
      if (!lines[end].isGone && !lines[end].code.empty() && lines[end].program() != "mkdir")
        return std::nullopt;
    }
    return hasGone ? std::optional(end) : std::nullopt;
  }

  bool isHead(const Line &line) const {
    return !line.isGone && !line.isRecipe && line.code.contains(':') && !line.code.contains('=') &&
           !line.code.starts_with(".");
  }

  /// Whether the rule that starts at `head` names `path` as a target, or has a pattern for it.
  bool makes(const Line &head, StringRef path) const {
    return llvm::any_of(wordsOf(expanded(head.code.split(':').first)), [&](StringRef target) {
      const auto [before, after] = target.split('%');
      return target.contains('%') ? path.starts_with(before) && path.ends_with(after)
                                  : path == target;
    });
  }

  /// Takes the targets of a rule off the lists of what others need. It does nothing, and says so,
  /// if a word of those lists may mean other files too.
  bool dropNeeds(const Line &own) {
    std::vector<std::pair<Range, std::string>> needs;
    auto heads =
        llvm::make_filter_range(lines, [&](auto &one) { return &one != &own && isHead(one); });
    for (const Line &line : heads) {
      llvm::SmallVector<StringRef> words;
      llvm::SplitString(line.code.split(':').second, words);
      for (StringRef word : words) {
        size_t unmade = 0;
        const std::vector<std::string> files = wordsOf(expanded(word));
        for (const std::string &path : files) {
          const auto other = llvm::find_if(heads, [&](auto &one) { return makes(one, path); });
          const bool isShared = other != heads.end() && other->code.contains('%');
          if (StringRef(path).contains('$') || (makes(own, path) && isShared))
            return false;
          unmade += makes(own, path) && other == heads.end();
        }
        if (unmade > 0 && unmade < files.size())
          return false;
        if (const Range range = file.rangeOf(word); unmade > 0)
          needs.emplace_back(Range{range.begin - (file.text[range.begin - 1] == ' '), range.end},
                             "");
      }
    }
    llvm::append_range(replaced, needs);
    return true;
  }

  void removeRules() {
    bool isFirst = true;
    for (size_t head = 0; head < lines.size(); ++head) {
      if (!isHead(lines[head]))
        continue;
      const std::string target = expanded(lines[head].code.split(':').first);
      // What plain `make` builds, and a goal that a user may name, stay.
      const bool isGoal = (!StringRef(target).contains('%') && std::exchange(isFirst, false)) ||
                          !StringRef(target).contains('.');
      const std::optional<size_t> end = emptiedRule(head);
      if (!end)
        continue;
      const auto recipe = llvm::MutableArrayRef(lines).slice(head + 1, *end - head - 1);
      if (!isGoal && !StringRef(target).contains('$') && dropNeeds(lines[head]))
        removeWithHeading(head, *end);
      // With no recipe, make would look for another rule.
      else if (llvm::all_of(recipe, [](auto &one) { return one.isGone || one.code.empty(); }))
        keepAsNothing(*llvm::find_if(recipe, [](auto &one) { return !one.code.empty(); }));
    }
  }

  void keepAsNothing(Line &line) {
    line.isGone = false;
    replaced.emplace_back(file.rangeOf(line.code), isMake ? "@true" : "true");
  }

  Finding &finding;
  const SourceFile &file;
  const bool isMake;
  std::vector<Line> lines;
  /// In the lines that stay.
  std::vector<std::pair<Range, std::string>> replaced;
};

} // namespace

void retire(Finding &finding, const SourceFile &script, ArrayRef<Range> commands,
            StringRef instead) {
  Retirer(finding, script).run(commands, instead);
}

} // namespace thcm::build
