// Carries out a user's C++ rows, whose names the tree itself may declare.
#pragma once

#include "matchers/api/Row.h"
#include "matchers/core/Rule.h"

namespace thcm::user {

void portUses(RuleContext &context, ArrayRef<const api::Row *> rows);

} // namespace thcm::user
