// Which files will be built against PyTorch: those of `Scope::Extension`.
#pragma once

#include "tool/census/Census.h"

namespace thcm {

/// Code on TH's tensor structs cannot move to ATen piece by piece, so it counts only if
/// `portsTensors`. Plain CUDA has no reason to move, and code for another host cannot.
llvm::DenseSet<const SourceFile *> findExtensionFiles(const Tree &tree, const Census &census,
                                                      bool portsTensors);

} // namespace thcm
