// The `pointwise` family: apply calls, equal, copy and neg go to the bundled runtime.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::pointwise {

Rule applyRule();
Rule copyRule();
Rule equalRule();
Rule negRule();

inline std::vector<Rule> rules() { return {applyRule(), copyRule(), equalRule(), negRule()}; }

} // namespace thcm::pointwise
