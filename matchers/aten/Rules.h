// The `aten` family: what PyTorch removed besides THC.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::aten {

Rule checkRule();
Rule contextRule();
Rule dispatchRule();
Rule factoryRule();
Rule generatorRule();

inline std::vector<Rule> rules() {
  return {checkRule(), contextRule(), dispatchRule(), factoryRule(), generatorRule()};
}

} // namespace thcm::aten
