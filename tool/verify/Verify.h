// The `verify` command: builds a legacy tree and its port, and compares what they do.
#pragma once

#include "tool/verify/Options.h"

namespace thcm {

Expected<ExitStatus> verify(const verification::Options &options, llvm::raw_ostream &report);

} // namespace thcm
