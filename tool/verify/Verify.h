// The `verify` command.
#pragma once

#include "tool/cli/Options.h"

namespace thcm {

/// Prints the results to `report` in `options.format`.
Expected<ExitStatus> verify(const Options &options, llvm::raw_ostream &report);

} // namespace thcm
