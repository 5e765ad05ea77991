// Lays the edited code out as the code around it is.
#pragma once

#include "tool/plan/Plan.h"

namespace thcm {

/// Changes white space, and removes what the edits have left dead. A tree's .clang-format has the
/// last word on the lines that were edited.
void layOut(const Tree &tree, Plan &plan);

} // namespace thcm
