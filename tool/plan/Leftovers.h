// What edits that are each right leave behind together: empty settings, and runs of blank lines.
#pragma once

#include "tool/plan/Plan.h"

namespace thcm {

/// Only code that an edit has touched is removed.
FileChange withoutLeftovers(FileChange change);

} // namespace thcm
