// Reads a source tree from disk.
#pragma once

#include "matchers/core/Tree.h"
#include "tool/support/Error.h"

namespace thcm {

/// Skips version control, Python environments and CMake's output. Follows no link out of the tree.
Expected<Tree> discover(StringRef folder, unsigned jobs);

} // namespace thcm
