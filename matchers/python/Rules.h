#pragma once

#include "matchers/core/Rule.h"

namespace thcm::python {

Rule staticFunctionRule();
Rule dataArgumentRule();
Rule unreadableRule();

inline std::vector<Rule> rules() {
  return {staticFunctionRule(), dataArgumentRule(), unreadableRule()};
}

/// Reports each file in the rule's scope that was `wanted` and did not parse, as `what`.
void reportUnreadable(RuleContext &context, bool (*wanted)(const SourceFile &), StringRef what);

} // namespace thcm::python
