// Which names and headers are TH's and THC's.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// Whether `name` is spelled like one of TH's or THC's. The tree may still define it itself.
bool isLegacyName(llvm::StringRef name);
/// Whether `name` is one of TH's tensor or storage types, or one of their functions.
bool isLegacyTensorName(llvm::StringRef name);
/// Whether `header`, as an `#include` spells it, is one of TH's or THC's.
bool isLegacyHeader(llvm::StringRef header);

} // namespace thcm
