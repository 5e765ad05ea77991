#pragma once

#include "matchers/core/Rule.h"

namespace thcm::hazard {

/// The one hazard that is certain, and so is ported.
Rule contiguousLikeRule();
Rule defaultStreamRule();
Rule rawPointerRule();
Rule likeThenViewRule();
Rule unexpandedFormatRule();

inline std::vector<Rule> rules() {
  return {contiguousLikeRule(), defaultStreamRule(), rawPointerRule(), likeThenViewRule(),
          unexpandedFormatRule()};
}

} // namespace thcm::hazard
