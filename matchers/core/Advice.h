#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// What to write in the place of a legacy name that no rule ports. It completes "write ...".
llvm::StringRef adviceFor(llvm::StringRef name);

} // namespace thcm
