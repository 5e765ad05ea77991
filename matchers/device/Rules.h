// The `device` family: the helpers that kernels and their launches use.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::device {

Rule ceilDivRule();
Rule copiesRule();
Rule helpersRule();
Rule indexBaseRule();
Rule numericsRule();
Rule randomRule();
Rule tensorRule();
Rule tensorUtilsRule();
Rule warpSyncRule();

/// These take tensors or a state, so the tensor rules have to find them ported.
inline std::vector<Rule> earlyRules() {
  return {copiesRule(), tensorRule(), tensorUtilsRule(), helpersRule(), randomRule()};
}

inline std::vector<Rule> rules() {
  return {ceilDivRule(), indexBaseRule(), numericsRule(), warpSyncRule()};
}

} // namespace thcm::device
