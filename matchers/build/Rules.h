#pragma once

#include "matchers/core/Rule.h"

namespace thcm::build {

inline std::vector<Rule> rules() { return {}; }

} // namespace thcm::build
