// The operator that a bound function becomes.
#pragma once

#include "matchers/stable/Bound.h"
#include "matchers/stable/Results.h"
#include "matchers/stable/Writes.h"

namespace thcm::stable {

struct Operator {
  /// "scale(Tensor(a!) x, float factor) -> ()".
  std::string schema;
  /// The number that the function always returns, and the operator does not.
  std::string constant;
  /// The fake kernel, in Python, or else why there is none.
  std::string fake, whyNoFake;
};

/// The module must have the function's body.
Operator operatorFor(const Bound &function, Writes &writes, Results &results);

} // namespace thcm::stable
