// The `memory` family: THC's device allocations go to PyTorch's caching allocator.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::memory {

Rule mallocRule();
Rule thrustRule();

inline std::vector<Rule> rules() { return {mallocRule(), thrustRule()}; }

} // namespace thcm::memory
