// The `cwrap` family: whole operators move from cwrap and THC to ATen's native functions.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::cwrap {

Rule operatorRule();

inline std::vector<Rule> rules() { return {operatorRule()}; }

} // namespace thcm::cwrap
