#include "tool/census/RuleSet.h"

#include "tool/stable/Retarget.h"
#include "tool/support/Nearest.h"

namespace thcm {
namespace {

bool isNamed(const Rule &rule, ArrayRef<std::string> names) {
  return llvm::is_contained(names, rule.name) || llvm::is_contained(names, rule.family());
}

} // namespace

const Rule *RuleSet::making(Change change) const {
  auto found = llvm::find_if(*this, [&](const Rule *rule) { return rule->makes == change; });
  return found == end() ? nullptr : *found;
}

Expected<RuleSet> selectRules(ArrayRef<std::string> only, ArrayRef<std::string> skipped,
                              bool modernize) {
  std::vector<StringRef> known;
  for (const Rule &rule : allRules())
    llvm::append_values(known, rule.name, rule.family());
  for (const std::string &name : llvm::concat<const std::string>(only, skipped))
    if (!llvm::is_contained(known, name))
      return fail("no rule or family is called '" + name + "'" + didYouMean(name, known) +
                  " ('thc-migrate explain' lists them)");
  RuleSet selected;
  for (const Rule &rule : allRules()) {
    bool implied = rule.selection == Selection::OnRequest ? modernize : only.empty();
    if (isForStableTarget(rule)) {
      if (isNamed(rule, only) || isNamed(rule, skipped))
        return fail("the stable rules only work together; choose them with '--target stable'");
    } else if (rule.selection == Selection::Always ||
               ((implied || isNamed(rule, only)) && !isNamed(rule, skipped)))
      selected.insert(&rule);
  }
  return selected;
}

const Rule *findRule(StringRef name) {
  const Rule *found =
      llvm::find_if(allRules(), [&](const Rule &rule) { return rule.name == name; });
  return found == allRules().end() ? nullptr : found;
}

} // namespace thcm
