// Puts a plan on disk: all of it, or none.
#pragma once

#include "tool/apply/Journal.h"
#include "tool/plan/Plan.h"

namespace thcm {

/// Puts the new files in place, and returns the journal that finishes the change or rolls it back.
/// After an error the tree is as it was. `commit` is for the journal.
Expected<Journal> swapIn(const Plan &plan, StringRef root, StringRef commit = "");

/// `root` is the tree that the plan was made for, or a copy of it.
Error writePlan(const Plan &plan, StringRef root);

/// Makes `target` a full copy of `root` with the plan applied. It must be new, or an empty folder.
Error writePortedCopy(const Plan &plan, StringRef root, StringRef target);

} // namespace thcm
