// The copied helpers that have no stable form. A module is held back only by those that it calls.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::stable {

/// Removes each helper that holds one of these places or calls such a helper, and reports the
/// tree's own uses of them.
void dropHelpers(RuleContext &context, ArrayRef<Location> unportable);

} // namespace thcm::stable
