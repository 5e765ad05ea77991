// Where CUDA's `half` is the element of THC's half tensors, and so becomes at::Half.
#pragma once

#include "matchers/core/Rule.h"

#include "llvm/ADT/DenseSet.h"

namespace thcm::generic {

llvm::DenseSet<const SourceFile *> filesOnThcHalf(const RuleContext &context);

inline bool isCudaHalf(StringRef word) { return word == "half" || word == "__half"; }

} // namespace thcm::generic
