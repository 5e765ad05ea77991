// The small utilities of TH's headers.
#pragma once

#include <c10/util/Exception.h>

#include <cmath>
#include <cstddef>
#include <cstdlib>

namespace aten_compat {

/// As realloc, but it throws when memory runs out. std::free takes the block back.
inline void *reallocate(void *block, std::ptrdiff_t bytes) {
  TORCH_CHECK(bytes >= 0, "invalid memory size ", bytes);
  if (bytes == 0) {
    std::free(block);
    return nullptr;
  }
  void *moved = std::realloc(block, bytes);
  TORCH_CHECK(moved, "not enough memory for ", bytes, " bytes");
  return moved;
}

inline void *allocate(std::ptrdiff_t bytes) { return reallocate(nullptr, bytes); }

/// Earlier ports call these two in the place of min_max.h's macros.
template <typename A, typename B>
C10_HOST_DEVICE constexpr auto min(A a, B b) {
  return a < b ? a : b;
}

template <typename A, typename B>
C10_HOST_DEVICE constexpr auto max(A a, B b) {
  return a > b ? a : b;
}

inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

} // namespace aten_compat
