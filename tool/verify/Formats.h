#pragma once

#include "tool/verify/Verify.h"

namespace thcm {

/// Runs `verify`. For the review page and SARIF, its results are joined to the port's edits.
Expected<ExitStatus> verifyInFormat(const verification::Options &options,
                                    llvm::raw_ostream &report);

} // namespace thcm
