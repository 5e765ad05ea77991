// The `device` family: the helpers that kernels and their launches use.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::device {

Rule ceilDivRule();
Rule numericsRule();
Rule warpSyncRule();

inline std::vector<Rule> rules() { return {ceilDivRule(), numericsRule(), warpSyncRule()}; }

} // namespace thcm::device
