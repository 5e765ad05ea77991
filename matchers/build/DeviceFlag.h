// Gives nvcc a flag in the builds that need it.
#pragma once

#include "matchers/build/Script.h"

namespace thcm::build {

/// Reports once at each target that `needsIt`: with `status` and the edit, or as `manual` if the
/// build has no safe place for the flag. Returns whether there was such a target.
bool addDeviceFlag(RuleContext &context, StringRef flag, Status status, StringRef why,
                   llvm::function_ref<bool(const Script &, const Target &)> needsIt);

} // namespace thcm::build
