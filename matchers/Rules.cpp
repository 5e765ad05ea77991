#include "matchers/core/Rule.h"

#include "matchers/build/Rules.h"
#include "matchers/core/PipelineRules.h"
#include "matchers/cwrap/Rules.h"
#include "matchers/hazard/Rules.h"
#include "matchers/pointwise/Rules.h"

namespace thcm {

// A rule sees the findings of those before it, so one that cleans up after others comes later.
ArrayRef<Rule> allRules() {
  static const std::vector<Rule> Rules = [] {
    std::vector<Rule> all;
    for (auto family : {cwrap::rules, pointwise::rules, build::rules, hazard::rules})
      llvm::append_range(all, family());
    llvm::append_values(all, unportedRule(), parseErrorRule());
    return all;
  }();
  return Rules;
}

} // namespace thcm
