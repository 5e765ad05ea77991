// harness.json: what the harness's Python is told about the two trees and the options.
#pragma once

#include "tool/verify/Options.h"
#include "tool/verify/extension/Probes.h"

namespace thcm::verification {

struct Builds {
  /// Each setup script as a whole and each JIT call.
  llvm::json::Array scripts;
  /// What make, CMake and shell scripts build.
  llvm::json::Array projects;
  bool makesModule = false;
};

/// With `withFfi`, the scripts of torch.utils.ffi count too.
Expected<Builds> buildsOf(const Tree &tree, bool withFfi);

llvm::json::Object sideSettings(const Tree &tree, Builds builds);

/// `legacy` and `ported` are the user's trees.
llvm::json::Object runSettings(const VerifyOptions &options, const Tree &legacy, const Tree &ported,
                               const Probes &probes);

} // namespace thcm::verification
