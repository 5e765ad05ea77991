// The `aten` family: what PyTorch removed besides THC.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::aten {

Rule checkRule();
Rule dispatchRule();
Rule generatorRule();

inline std::vector<Rule> rules() { return {checkRule(), dispatchRule(), generatorRule()}; }

} // namespace thcm::aten
