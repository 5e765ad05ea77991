// A row in words, for `explain` and the docs.
#pragma once

#include "matchers/api/Porter.h"

namespace thcm::api {

struct Description {
  /// With `a`, `b` and so on for the arguments after the state.
  std::string old, now;
  /// "until 2018-07, on a GPU, if b == a". Empty if the row is the only one for its name.
  std::string scope;
};

/// What `use` says of the element type and the device is filled in.
Description describe(const Row &row, Use use = {});

} // namespace thcm::api
