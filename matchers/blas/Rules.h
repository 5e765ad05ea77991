// The `blas` family: THC's and TH's BLAS wrappers.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::blas {

Rule cudaRule();
Rule cpuRule();

inline std::vector<Rule> rules() { return {cudaRule(), cpuRule()}; }

} // namespace thcm::blas
