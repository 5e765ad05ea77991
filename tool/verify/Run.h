// Builds and runs a harness in a temporary folder, and passes on its verdict.
#pragma once

#include "tool/verify/Harness.h"

namespace thcm::verification {

Expected<ExitStatus> run(const Harness &harness, const Options &options, llvm::raw_ostream &report);

} // namespace thcm::verification
