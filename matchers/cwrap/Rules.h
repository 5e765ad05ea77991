#pragma once

#include "matchers/core/Rule.h"

namespace thcm::cwrap {

inline std::vector<Rule> rules() { return {}; }

} // namespace thcm::cwrap
