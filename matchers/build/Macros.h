// The versions of the libraries that a unit was parsed with.
#pragma once

#include "matchers/core/ParsedUnit.h"

namespace thcm::build {

/// 0 unless the macro is defined as a number.
unsigned valueOfMacro(const ParsedUnit &unit, StringRef name);

} // namespace thcm::build
