// The `state` family: THCState, and what was asked of it.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::state {

Rule streamRule();
Rule resourceRule();
Rule variableRule();

inline std::vector<Rule> rules() { return {streamRule(), resourceRule(), variableRule()}; }

} // namespace thcm::state
