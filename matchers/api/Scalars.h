// TH converted each scalar to its parameter's type, where an at::Scalar keeps the type it is given.
#pragma once

#include "matchers/api/Row.h"
#include "matchers/core/Semantics.h"

namespace thcm::api {

/// Whether `type`, as Clang spells it, is one of C's numbers or a half.
bool isNumber(StringRef type);

/// Whether an argument that was compiled in these ways must be cast, to give a parameter of this
/// kind the value that it had. `element` is that parameter's type, or a generic name for it.
/// Braces allow no narrowing.
bool needsCast(Type::Kind kind, llvm::ArrayRef<Operand> instances, StringRef element,
               bool isInBraces);

} // namespace thcm::api
