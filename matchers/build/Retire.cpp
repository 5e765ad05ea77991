#include "matchers/build/Retire.h"

#include "matchers/build/ScriptLines.h"
#include "matchers/core/Edits.h"

#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

bool speaksOfCompiling(StringRef text) {
  static const llvm::Regex Words("nvcc|compil|kernel", llvm::Regex::IgnoreCase);
  return Words.match(text);
}

bool uses(StringRef code, StringRef variable) {
  return llvm::Regex("\\$[({]?" + variable.str() + "([^A-Za-z0-9_]|$)").match(code);
}

class Retirer : ScriptLines {
public:
  using ScriptLines::ScriptLines;

  void run(Finding &finding, llvm::ArrayRef<Range> commands, StringRef instead) {
    for (Range command : commands)
      remove(command);
    removeAnnouncements();
    if (isMake)
      removeEmptiedRules(*this);
    do
      removeBlocks();
    while (removeVariable());
    if (!isMake) {
      fillBranches(*this);
      joinFolders(*this);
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
};

} // namespace

void retire(Finding &finding, const SourceFile &script, llvm::ArrayRef<Range> commands,
            StringRef instead) {
  Retirer(script, finding.edits).run(finding, commands, instead);
}

} // namespace thcm::build
