// Gives each file the headers that its ported code needs, once.
#pragma once

#include "matchers/core/Finding.h"
#include "matchers/core/Tree.h"

namespace thcm {

/// The new `#include` lines, and the new files for those that name the bundled runtime.
std::vector<Edit> includeEdits(const Tree &tree, ArrayRef<Finding> findings);

} // namespace thcm
