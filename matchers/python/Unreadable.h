#pragma once

#include "matchers/core/Rule.h"

namespace thcm::python {

/// Reports each file in the rule's scope that was `wanted` and did not parse, as `what`.
void reportUnreadable(RuleContext &context, bool (*wanted)(const SourceFile &), StringRef what);

} // namespace thcm::python
