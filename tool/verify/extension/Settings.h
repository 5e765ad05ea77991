// harness.json: what the harness's Python is told about the two trees and the options.
#pragma once

#include "tool/verify/Options.h"
#include "tool/verify/extension/Probes.h"

namespace thcm::verification {

/// Each setup script as a whole and each JIT call, and with `withFfi` each script of
/// torch.utils.ffi.
Expected<llvm::json::Array> buildsOf(const Tree &tree, bool withFfi);

llvm::json::Object sideSettings(const Tree &tree, llvm::json::Array builds);

/// `legacy` and `ported` are the user's trees.
llvm::json::Object runSettings(const VerifyOptions &options, const Tree &legacy, const Tree &ported,
                               const Probes &probes);

} // namespace thcm::verification
