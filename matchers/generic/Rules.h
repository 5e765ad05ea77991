// The `generic` family: the files that TH includes once for each dtype.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::generic {

Rule blasRule();
Rule concatRule();
Rule halfOperatorsRule();
Rule halfRule();
Rule halfSupportRule();
Rule templateRule();
Rule variadicRule();

/// These take code away, or change it as a whole, so they run before the rules that edit inside it.
inline std::vector<Rule> earlyRules() {
  return {halfSupportRule(), halfOperatorsRule(), blasRule(), variadicRule()};
}

/// A dispatch repeats its function's signature, so these run when that has been ported.
inline std::vector<Rule> rules() { return {halfRule(), templateRule(), concatRule()}; }

} // namespace thcm::generic
