// The copied headers of a tree with stable modules.
#pragma once

#include "matchers/core/Facts.h"
#include "tool/plan/Plan.h"

namespace thcm {

/// As `planFor`, with the header of dispatched operators, and with the edits to ATen helpers made
/// in copies. A helper that nothing includes any more is deleted.
Plan planWithHeaders(const Tree &tree, ArrayRef<Finding> findings, const Facts &facts);

} // namespace thcm
