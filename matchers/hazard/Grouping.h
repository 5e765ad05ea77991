// One finding for each file and kind of hazard, so that hazards do not bury the port.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::hazard {

/// Reports the first place of each file. `describe` gets that place, and the other lines follow.
void reportByFile(RuleContext &context, ArrayRef<Location> places,
                  llvm::function_ref<std::string(const Location &)> describe);

} // namespace thcm::hazard
