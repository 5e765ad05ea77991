#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm::build {

/// It has no `propose`: tool/plan/Shields.cpp reports under it, once the includes have their
/// places.
constexpr llvm::StringRef MacroClashRule = "build/macro-clash";

} // namespace thcm::build
