// Writes the folder that builds and compares operators. See harness/ for its fixed part.
#pragma once

#include "matchers/cwrap/Operators.h"
#include "tool/cli/Options.h"

namespace thcm::verification {

/// Contents by path in the harness.
using HarnessFiles = std::map<std::string, std::string>;

/// Each of `operators` must have its new source in `ported`.
HarnessFiles operatorHarness(const cwrap::Framework &legacy, const Tree &ported,
                             ArrayRef<const cwrap::Operator *> operators, Device device);

} // namespace thcm::verification
