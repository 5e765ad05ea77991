#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// At the name in a call that fits none of the functions with that name.
struct NoOverload {
  static constexpr llvm::StringRef Kind = "no-overload";
  void fields(auto &) {}
};

} // namespace thcm
