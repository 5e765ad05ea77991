// The table of TH's tensor functions and what each becomes.
#pragma once

#include "matchers/tensor/Names.h"

namespace thcm::tensor {

struct Operation {
  /// As `rewrite` takes it, with `$T`, `$A` and `$D` for the element, accumulator and device.
  std::string pattern;
  /// What may differ. Empty if nothing does.
  StringRef caveat;
};

/// What the call's text shows about its arguments, the state apart.
struct Shape {
  size_t count;
  /// These make the call one that works in place.
  bool secondIsFirst, thirdIsFirst;
  /// Whether the second is a tensor, which tells addmm's two orders apart.
  bool secondIsTensor;
};

std::optional<Operation> findOperation(const Name &name, Shape shape);

} // namespace thcm::tensor
