// Turns an operator's THC functions into templates on at::Tensor, and takes their functors along.
#pragma once

#include "matchers/cwrap/Operators.h"

namespace thcm::cwrap {

struct Kernels {
  /// `#include` lines, and the code that follows them.
  std::string includes, code;
};

llvm::Expected<Kernels> translate(const Framework &framework, const Operator &op);

/// "cbitand_impl" for "THCTensor_(cbitand)".
std::string kernelName(StringRef function);

} // namespace thcm::cwrap
