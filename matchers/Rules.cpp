#include "matchers/core/Rule.h"

#include "matchers/core/PipelineRules.h"
#include "matchers/pointwise/Rules.h"

namespace thcm {

// A rule sees the findings of those before it, so one that cleans up after others comes later.
ArrayRef<Rule> allRules() {
  static const std::vector<Rule> Rules = {
      pointwise::applyRule(), pointwise::copyRule(), pointwise::equalRule(),
      pointwise::negRule(),   unportedRule(),        parseErrorRule(),
  };
  return Rules;
}

} // namespace thcm
