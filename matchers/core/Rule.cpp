#include "matchers/core/Rule.h"

#include "matchers/core/PipelineRules.h"

namespace thcm {
namespace {

std::vector<Rule (*)()> &registered() {
  static std::vector<Rule (*)()> makers = {unportedRule, parseErrorRule, checkBuildRule,
                                           checkImportRule};
  return makers;
}

std::vector<ArrayRef<Rule> (*)()> &registeredLists() {
  static std::vector<ArrayRef<Rule> (*)()> makers;
  return makers;
}

} // namespace

Registration::Registration(ArrayRef<Rule> (*maker)()) { registeredLists().push_back(maker); }

Registration::Registration(std::initializer_list<Rule (*)()> makers) {
  llvm::append_range(registered(), makers);
}

ArrayRef<Rule> allRules() {
  static const std::vector<Rule> Rules = [] {
    std::vector<Rule> all;
    for (auto make : registered())
      all.push_back(make());
    for (auto make : registeredLists())
      llvm::append_range(all, make());
    llvm::sort(all, [](const Rule &a, const Rule &b) { return a.name < b.name; });
    return all;
  }();
  return Rules;
}

const Rule *ruleFor(StringRef name) {
  const Rule *found = nullptr;
  for (const Rule &rule : allRules())
    if (rule.handles && rule.handles(name))
      if (const Rule *other = std::exchange(found, &rule))
        llvm::reportFatalInternalError(other->name + " and " + rule.name + " both claim " + name);
  return found;
}

} // namespace thcm
