// What cffi gave to Python from a header.
#pragma once

#include "matchers/core/Declarations.h"

namespace thcm::ffi {

struct Exports {
  std::vector<StringRef> functions;
  /// Enumerators, and macros that stand for an integer.
  std::vector<StringRef> constants;
  /// Variables, and functions that take `...` or a function.
  std::vector<StringRef> unbindable;
};

Exports exportsOf(const SourceFile &header, const DeclarationIndex &declarations);

} // namespace thcm::ffi
