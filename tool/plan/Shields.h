// Keeps the tree's macros out of the library headers that the port includes.
#pragma once

#include "tool/frontend/Frontend.h"
#include "tool/plan/Plan.h"
#include "tool/plan/Suppressions.h"

namespace thcm {

/// A finding for each file in which, after `plan`, a macro would change PyTorch's headers. Its
/// edits go before those of the `causes`, which `plan` was made from.
Expected<std::vector<Finding>> shieldsFor(const Tree &tree, const Plan &plan,
                                          ArrayRef<Finding> causes,
                                          const Suppressions &suppressions, Frontend &frontend);

} // namespace thcm
