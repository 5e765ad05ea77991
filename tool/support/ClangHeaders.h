#pragma once

#include "tool/support/Resources.h"

#include "llvm/ADT/ArrayRef.h"

namespace thcm {

/// The contents of Clang's resource folder, such as "include/stddef.h".
llvm::ArrayRef<Resource> clangHeaders();

} // namespace thcm
