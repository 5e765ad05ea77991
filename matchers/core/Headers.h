// The headers that ported code includes.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// Whether a file that includes `included` has no need to include `header`.
bool provides(llvm::StringRef included, llvm::StringRef header);

/// Whether `name` is a folder of headers that the tool carries: the runtime, or the few helpers
/// that keep THC's behaviour where ATen has no public equivalent.
inline bool isBundledFolder(llvm::StringRef name) {
  return name == "tensoriter" || name == "aten_compat";
}

} // namespace thcm
