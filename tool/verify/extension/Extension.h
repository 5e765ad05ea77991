// `verify` for a tree that PyTorch builds. This writes the harness; harness/python is
// what then builds the two sides and compares their calls.
#pragma once

#include "tool/verify/Options.h"

namespace thcm::verification {

/// Has no status, and has done nothing, unless the port has a setup script or a JIT build.
Expected<std::optional<ExitStatus>> verifyExtension(const Options &options,
                                                    llvm::raw_ostream &report);

} // namespace thcm::verification
