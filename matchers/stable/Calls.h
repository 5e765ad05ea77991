// What a call of one of PyTorch's functions, methods or C++ operators becomes.
#pragma once

#include "matchers/stable/Uses.h"

namespace clang {
class CallExpr;
} // namespace clang

namespace thcm::stable {

/// `name` is the token of its name or its sign. There is no use if the call may stay as it is.
std::optional<Use> useOfCall(const ParsedUnit &unit, const clang::CallExpr &call,
                             const SourceFile &file, size_t name);

} // namespace thcm::stable
