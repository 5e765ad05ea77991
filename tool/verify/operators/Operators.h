// `verify --op`: compares operators' THC functions with the native ones that took their place.
#pragma once

#include "tool/verify/Harness.h"

namespace thcm::verification {

Harness operatorHarness(const Subject &subject, ArrayRef<std::string> names);

} // namespace thcm::verification
