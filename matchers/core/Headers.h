// What PyTorch's and CUDA's public headers are sure to bring with them.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// Whether a file that includes `included` has no need to include `header`.
bool provides(llvm::StringRef included, llvm::StringRef header);

} // namespace thcm
