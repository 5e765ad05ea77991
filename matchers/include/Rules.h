// The `include` family: TH's and THC's headers.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::include {

Rule headerRule();

inline std::vector<Rule> rules() { return {headerRule()}; }

} // namespace thcm::include
