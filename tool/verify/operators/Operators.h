// `verify --op`: compares operators' THC functions with the native ones that took their place.
#pragma once

#include "tool/verify/Subject.h"

namespace thcm::verification {

Expected<ExitStatus> verifyOperators(const Options &options, llvm::raw_ostream &report);

} // namespace thcm::verification
