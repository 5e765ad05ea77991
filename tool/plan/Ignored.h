// A new file that git ignores builds here, and is missing from every other checkout.
#pragma once

#include "tool/plan/Plan.h"

namespace thcm {

/// A `hazard` beside each finding that brings such files into the tree.
std::vector<Finding> ignoredNewFiles(const Tree &tree, const Plan &plan,
                                     ArrayRef<Finding> findings);

} // namespace thcm
