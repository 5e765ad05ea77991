// The rules of a Makefile whose recipes are gone.
#include "matchers/build/Commands.h"
#include "matchers/build/ScriptLines.h"

namespace thcm::build {
namespace {

std::string expanded(const ScriptLines &script, StringRef word) {
  ShellValues values;
  for (const ScriptLine &line : script.lines)
    if (const auto assignment = script.assignmentIn(line))
      values.assign(assignment->first, {}, values.expand({{}, assignment->second.str()}));
  const Variants all = values.expand({{}, word.str()});
  return all.empty() ? "" : all.front().text;
}

/// The rule that starts at `head` made nothing but what is gone. Returns where it ends.
std::optional<size_t> emptiedRule(const ScriptLines &script, size_t head) {
  size_t end = head + 1;
  bool hasGone = false;
  for (; end < script.lines.size() && script.lines[end].isRecipe; ++end) {
    hasGone |= script.lines[end].isGone;
    if (!script.lines[end].isGone && !script.lines[end].code.empty() &&
        script.lines[end].program() != "mkdir")
      return std::nullopt;
  }
  return hasGone ? std::optional(end) : std::nullopt;
}

bool isHead(const ScriptLine &line) {
  return !line.isGone && !line.isRecipe && line.code.contains(':') && !line.code.contains('=') &&
         !line.code.starts_with(".");
}

/// Whether the rule that starts at `head` names `path` as a target, or has a pattern for it.
bool makes(const ScriptLines &script, const ScriptLine &head, StringRef path) {
  return llvm::any_of(wordsOf(expanded(script, head.code.split(':').first)), [&](StringRef target) {
    const auto [before, after] = target.split('%');
    return target.contains('%') ? path.starts_with(before) && path.ends_with(after)
                                : path == target;
  });
}

/// Takes the targets of a rule off the lists of what others need. It does nothing, and says so,
/// if a word of those lists may mean other files too.
bool dropNeeds(ScriptLines &script, const ScriptLine &own) {
  std::vector<std::pair<Range, std::string>> needs;
  auto heads =
      llvm::make_filter_range(script.lines, [&](auto &one) { return &one != &own && isHead(one); });
  for (const ScriptLine &line : heads) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(line.code.split(':').second, words);
    for (StringRef word : words) {
      size_t unmade = 0;
      const std::vector<std::string> files = wordsOf(expanded(script, word));
      for (const std::string &path : files) {
        const auto other =
            llvm::find_if(heads, [&](auto &one) { return makes(script, one, path); });
        const bool isShared = other != heads.end() && other->code.contains('%');
        if (StringRef(path).contains('$') || (makes(script, own, path) && isShared))
          return false;
        unmade += makes(script, own, path) && other == heads.end();
      }
      if (unmade > 0 && unmade < files.size())
        return false;
      if (const Range range = script.file.rangeOf(word); unmade > 0)
        needs.emplace_back(
            Range{range.begin - (script.file.text[range.begin - 1] == ' '), range.end}, "");
    }
  }
  llvm::append_range(script.replaced, needs);
  return true;
}

} // namespace

void removeEmptiedRules(ScriptLines &script) {
  bool isFirst = true;
  for (size_t head = 0; head < script.lines.size(); ++head) {
    if (!isHead(script.lines[head]))
      continue;
    const std::string target = expanded(script, script.lines[head].code.split(':').first);
    // What plain `make` builds, and a goal that a user may name, stay.
    const bool isGoal = (!StringRef(target).contains('%') && std::exchange(isFirst, false)) ||
                        !StringRef(target).contains('.');
    const std::optional<size_t> end = emptiedRule(script, head);
    if (!end)
      continue;
    const auto recipe = llvm::MutableArrayRef(script.lines).slice(head + 1, *end - head - 1);
    if (!isGoal && !StringRef(target).contains('$') && dropNeeds(script, script.lines[head]))
      script.removeWithHeading(head, *end);
    // With no recipe, make would look for another rule.
    else if (llvm::all_of(recipe, [](auto &one) { return one.isGone || one.code.empty(); }))
      script.keepAsNothing(*llvm::find_if(recipe, [](auto &one) { return !one.code.empty(); }));
  }
}

} // namespace thcm::build
