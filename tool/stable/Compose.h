#pragma once

#include "tool/Port.h"

namespace thcm {

/// Adds to `port` the plan and the findings of a later pass, which read the tree that it leaves.
/// All places are then those of the tree as it was found.
void compose(Port &port, const Plan &later, std::vector<Finding> findings);

} // namespace thcm
