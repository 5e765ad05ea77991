#pragma once

#include "matchers/core/Rule.h"

namespace thcm::hazard {

inline std::vector<Rule> rules() { return {}; }

} // namespace thcm::hazard
