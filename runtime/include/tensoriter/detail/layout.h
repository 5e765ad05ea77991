// Where one operand's elements lie in memory.
#pragma once

#include <cstdint>

// Keeps a host function out of line and small. Otherwise the compiler unrolls a copy of it into
// every call that a ported file makes, which costs more than compiling the kernels.
// The planner is out of line too, but built for speed, since every call waits for it.
#ifdef __GNUC__
#define TENSORITER_COMPACT __attribute__((cold, noinline))
#define TENSORITER_OUTLINE __attribute__((noinline))
#else
#define TENSORITER_COMPACT
#define TENSORITER_OUTLINE
#endif

namespace tensoriter {

inline constexpr int kMaxDims = 25;

namespace detail {

inline int64_t magnitude(int64_t value) { return value < 0 ? -value : value; }

/// Dimensions run from the innermost out, and strides count bytes.
struct Layout {
  char *data = nullptr;
  int element_size = 0;
  int64_t numel = 1;
  int ndim = 0;
  int64_t sizes[kMaxDims] = {};
  int64_t strides[kMaxDims] = {};

  /// Adds an outer dimension. Past kMaxDims it is only counted, so that the caller can refuse.
  void push(int64_t size, int64_t byte_stride) {
    if (ndim < kMaxDims) {
      sizes[ndim] = size;
      strides[ndim] = byte_stride;
    }
    ++ndim;
    numel *= size;
  }

  static Layout contiguous(void *data, int element_size, int64_t numel) {
    Layout layout{static_cast<char *>(data), element_size};
    layout.push(numel, element_size);
    return layout;
  }

  /// The same elements in the same order, in as few dimensions as possible.
  TENSORITER_COMPACT Layout collapsed() const {
    Layout result{data, element_size};
    for (int d = 0; d < ndim; ++d) {
      const int last = result.ndim - 1;
      if (sizes[d] == 1)
        continue;
      if (last >= 0 && strides[d] == result.sizes[last] * result.strides[last]) {
        result.sizes[last] *= sizes[d];
        result.numel *= sizes[d];
      } else {
        result.push(sizes[d], strides[d]);
      }
    }
    return result;
  }

  bool is_contiguous() const {
    int64_t expected = element_size;
    for (int d = 0; d < ndim; ++d) {
      if (sizes[d] != 1 && strides[d] != expected)
        return false;
      expected *= sizes[d];
    }
    return true;
  }

  /// False proves that all elements are distinct: each stride clears what the smaller ones span.
  TENSORITER_COMPACT bool may_overlap_itself() const {
    for (int d = 0; d < ndim; ++d) {
      int64_t span = 0;
      for (int other = 0; other < ndim; ++other)
        if (other != d && magnitude(strides[other]) <= magnitude(strides[d]))
          span += (sizes[other] - 1) * magnitude(strides[other]);
      if (sizes[d] > 1 && span >= magnitude(strides[d]))
        return true;
    }
    return false;
  }

  /// The lowest address of a non-empty operand.
  const char *begin() const {
    int64_t offset = 0;
    for (int d = 0; d < ndim; ++d)
      offset += strides[d] < 0 ? (sizes[d] - 1) * strides[d] : 0;
    return data + offset;
  }

  /// One past its highest.
  const char *end() const {
    int64_t offset = element_size;
    for (int d = 0; d < ndim; ++d)
      offset += strides[d] > 0 ? (sizes[d] - 1) * strides[d] : 0;
    return data + offset;
  }
};

inline bool ranges_meet(const Layout &a, const Layout &b) {
  return a.begin() < b.end() && b.begin() < a.end();
}

} // namespace detail
} // namespace tensoriter
