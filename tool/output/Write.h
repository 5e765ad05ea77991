// Puts a plan on disk: all of it, or none.
#pragma once

#include "tool/plan/Plan.h"
#include "tool/support/Error.h"

namespace thcm {

/// `root` is the tree that the plan was made for, or a copy of it.
Error writePlan(const Plan &plan, StringRef root);

/// Makes `target` a full copy of `root` with the plan applied. It must be new, or an empty folder.
Error writePortedCopy(const Plan &plan, StringRef root, StringRef target);

} // namespace thcm
