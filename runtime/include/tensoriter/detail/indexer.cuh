// From a linear index to each operand's address.
#pragma once

#include "iteration.h"
#include "platform.cuh"

namespace tensoriter::detail {

inline uint32_t ceil_div(int64_t count, int64_t step) {
  return static_cast<uint32_t>((count + step - 1) / step);
}

/// Division of numbers under 2^31 by multiplication (Granlund and Montgomery, 1994).
struct Divider {
  uint32_t divisor = 1;
  uint32_t multiplier = 1;
  uint32_t shift = 0;

  Divider() = default;
  explicit Divider(int64_t by) : divisor(static_cast<uint32_t>(by)) {
    while ((uint64_t{1} << shift) < divisor)
      ++shift;
    multiplier = static_cast<uint32_t>((((uint64_t{1} << shift) - divisor) << 32) / divisor + 1);
  }

  /// Leaves the quotient in `value`.
  TENSORITER_DEVICE uint32_t take_remainder(uint32_t &value) const {
    const auto high = static_cast<uint32_t>((uint64_t{value} * multiplier) >> 32);
    const uint32_t quotient = (high + value) >> shift;
    const uint32_t rest = value - quotient * divisor;
    value = quotient;
    return rest;
  }
};

/// Indexes an iteration of at least one dimension.
template <int N>
class Indexer {
public:
  TENSORITER_COMPACT explicit Indexer(const Iteration &iteration) : outermost_(iteration.ndim - 1) {
    for (int k = 0; k < N; ++k)
      data_[k] = iteration.data[k];
    for (int d = 0; d < iteration.ndim; ++d) {
      if (d < outermost_)
        sizes_[d] = Divider(iteration.dims[d].size);
      for (int k = 0; k < N; ++k)
        strides_[d][k] = iteration.dims[d].strides[k];
    }
  }

  /// Locates U indices at once, which shares the walk over the dimensions. Consumes `indices`.
  template <int U>
  TENSORITER_DEVICE void locate(uint32_t (&indices)[U], char *(&addresses)[N][U]) const {
    TENSORITER_UNROLL
    for (int i = 0; i < N * U; ++i)
      addresses[i / U][i % U] = data_[i / U];
    TENSORITER_NO_UNROLL
    for (int d = 0; d < outermost_; ++d) {
      TENSORITER_UNROLL
      for (int u = 0; u < U; ++u)
        advance(addresses, u, d, sizes_[d].take_remainder(indices[u]));
    }
    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u)
      advance(addresses, u, outermost_, indices[u]);
  }

private:
  template <int U>
  TENSORITER_DEVICE void advance(char *(&addresses)[N][U], int u, int d, uint32_t position) const {
    TENSORITER_UNROLL
    for (int k = 0; k < N; ++k)
      addresses[k][u] += position * strides_[d][k];
  }

  int outermost_;
  char *data_[N] = {};
  Divider sizes_[kMaxDims];
  int64_t strides_[kMaxDims][N] = {};
};

} // namespace tensoriter::detail
