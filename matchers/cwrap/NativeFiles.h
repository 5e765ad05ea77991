// Writes an operator's new source and header: the functions that do what its wrappers did.
#pragma once

#include "matchers/cwrap/Kernels.h"

namespace thcm::cwrap {

/// One native function, and the generated wrapper that it stands in for.
struct Form {
  const Option *option;
  /// Whether it allocates the option's outputs. If not, it takes them first.
  bool allocates = false;

  std::string wrapper() const;
  std::vector<const Argument *> parameters() const;
  std::string signature() const;
};

std::vector<Form> formsOf(const Operator &op);
/// The dtypes that THC's copy is generated for.
Dtypes copyDtypes(const Framework &framework);

std::string nativeHeader(const Operator &op);
llvm::Expected<std::string> nativeSource(const Framework &framework, const Operator &op);

} // namespace thcm::cwrap
