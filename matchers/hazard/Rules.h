#pragma once

#include "matchers/core/Rule.h"

namespace thcm::hazard {

Rule defaultStreamRule();
Rule rawPointerRule();
Rule likeThenViewRule();
Rule unexpandedFormatRule();

inline std::vector<Rule> rules() {
  return {defaultStreamRule(), rawPointerRule(), likeThenViewRule(), unexpandedFormatRule()};
}

} // namespace thcm::hazard
