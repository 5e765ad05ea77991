// The `error` family: THC's checks and errors become PyTorch's.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::error {

Rule sameGpuRule();
Rule statusRule();
Rule checkRule();

inline std::vector<Rule> rules() { return {sameGpuRule(), statusRule(), checkRule()}; }

} // namespace thcm::error
