// What `verify` includes before each legacy file that uses PyTorch.
#pragma once

#include <ATen/cuda/CUDAContext.h>

#include "preamble/removed.h"

// PyTorch 0.4's factories took the type first. They are not in removed.h, so that the front end
// rejects a call that the port has missed.
#define THCM_TYPE_FIRST(factory)                                                                   \
  template <class... Rest>                                                                         \
  Tensor factory(const DeprecatedTypeProperties &type, IntArrayRef sizes, Rest... rest) {          \
    return factory(sizes, rest..., type);                                                          \
  }                                                                                                \
  template <class... Rest>                                                                         \
  Tensor factory(const DeprecatedTypeProperties &type, Rest... rest) {                             \
    return factory(rest..., type);                                                                 \
  }

namespace at {
THCM_TYPE_FIRST(arange)
THCM_TYPE_FIRST(empty)
THCM_TYPE_FIRST(eye)
THCM_TYPE_FIRST(full)
THCM_TYPE_FIRST(linspace)
THCM_TYPE_FIRST(ones)
THCM_TYPE_FIRST(rand)
THCM_TYPE_FIRST(randn)
THCM_TYPE_FIRST(randperm)
THCM_TYPE_FIRST(range)
THCM_TYPE_FIRST(zeros)
} // namespace at

#undef THCM_TYPE_FIRST
