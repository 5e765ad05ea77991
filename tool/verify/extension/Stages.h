// The stages of `verify` for a tree that PyTorch builds: compiles, every symbol resolves, imports.
#pragma once

#include "tool/cli/Options.h"

namespace thcm::verification {

/// Has no status, and has done nothing, unless the tree has a setup.py or a JIT build for PyTorch.
Expected<std::optional<ExitStatus>> verifyExtension(const Options &options,
                                                    llvm::raw_ostream &report);

} // namespace thcm::verification
