// What cffi gave to Python from a header. It took only plain C declarations, so tokens will do.
#pragma once

#include "matchers/core/Source.h"

namespace thcm::ffi {

struct Exports {
  std::vector<StringRef> functions;
  /// Enumerators, and macros that stand for an integer.
  std::vector<StringRef> constants;
  /// Variables, and functions that take `...` or a function.
  std::vector<StringRef> unbindable;
};

Exports exportsOf(const SourceFile &header);

} // namespace thcm::ffi
