// THC's kernel headers, where a tree keeps copies of them because PyTorch did not install them.
#pragma once

#include "matchers/core/Tree.h"

#include "llvm/ADT/DenseSet.h"

namespace thcm::device {

/// They count as THC's, and not as the tree's. Copies that need nothing of THC are left out.
llvm::DenseSet<const SourceFile *> copiesOfThc(const Tree &tree);

} // namespace thcm::device
