// A tree gets only those of aten_compat's helpers that it uses.
#pragma once

#include "tool/plan/Plan.h"

namespace thcm {

/// Takes the other helpers out of the headers that `plan` copies in, and the headers left empty.
void keepUsedHelpers(const Tree &tree, Plan &plan);

} // namespace thcm
