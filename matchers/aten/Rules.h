// The `aten` family: what PyTorch removed besides THC.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::aten {

Rule checkRule();
Rule contextRule();
Rule dispatchRule();
Rule factoryRule();
Rule generatorRule();
Rule maskRule();

inline std::vector<Rule> rules() {
  return {checkRule(), contextRule(), dispatchRule(), factoryRule(), generatorRule(), maskRule()};
}

} // namespace thcm::aten
