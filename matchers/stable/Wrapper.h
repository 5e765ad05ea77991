// Writes the function that calls one of ATen's operators through the stable dispatcher.
#pragma once

#include "llvm/Support/Error.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace thcm::stable {

/// A function for the namespace `aten`, with the parameters of `function` and its defaults. A
/// method's object comes first. The error names what the stable ABI cannot carry.
llvm::Expected<std::string> wrapperFor(const clang::FunctionDecl &function, llvm::StringRef schema);

} // namespace thcm::stable
