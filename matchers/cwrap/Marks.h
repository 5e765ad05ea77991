// What a functor does to its operands, read from its tokens. Anything that is not plainly `*p`
// gives up the registers, so a mistake can only cost speed.
#pragma once

#include "matchers/cwrap/Library.h"

namespace thcm::cwrap {

/// "out" or "inout" for the first of `operands`, if the functor `name` only reads the others and
/// would not notice copies of the elements. Empty if it needs real addresses.
StringRef firstOperandMark(const Reach &reach, StringRef name, size_t operands);

} // namespace thcm::cwrap
