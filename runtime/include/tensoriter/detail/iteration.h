// The iterator under both faces: one shape, and a stride in it for each operand.
#pragma once

#include "layout.h"

#include <utility>

namespace tensoriter::detail {

inline constexpr int kMaxOperands = 8;

/// Kernels count elements in 32 bits, with room to round a row up to whole vectors or tiles.
/// Byte offsets are always 64-bit.
inline constexpr int64_t kMaxLaunchElements = int64_t{1} << 30;

struct Iteration {
  struct Dim {
    int64_t size;
    int64_t strides[kMaxOperands]; // in bytes
  };

  int operands = 0;
  int ndim = 0;
  char *data[kMaxOperands] = {};
  int element_size[kMaxOperands] = {};
  Dim dims[kMaxDims] = {}; // innermost first

  int64_t numel() const {
    int64_t count = 1;
    for (int d = 0; d < ndim; ++d)
      count *= dims[d].size;
    return count;
  }

  bool is_contiguous_in(int dim, int operand) const {
    return dims[dim].strides[operand] == element_size[operand];
  }

  /// Whether each row of an operand starts at a multiple of `bytes`.
  TENSORITER_COMPACT bool rows_are_aligned(int operand, int bytes) const {
    auto bits = reinterpret_cast<uintptr_t>(data[operand]);
    for (int d = 1; d < ndim; ++d)
      bits |= static_cast<uintptr_t>(dims[d].strides[operand]);
    return bits % bytes == 0;
  }

  /// Pairs non-empty operands of equal count in row-major order, by cutting their shapes into one
  /// that refines them all. False if there is none, as for strided [2,3] and [3,2].
  TENSORITER_COMPACT bool pair(const Layout *layouts, int count) {
    Layout rest[kMaxOperands];
    int at[kMaxOperands] = {};
    operands = count;
    for (int k = 0; k < count; ++k) {
      rest[k] = layouts[k].collapsed();
      data[k] = rest[k].data;
      element_size[k] = rest[k].element_size;
    }
    for (ndim = 0; at[0] < rest[0].ndim; ++ndim) {
      if (ndim == kMaxDims)
        return false;
      Dim &dim = dims[ndim];
      dim.size = rest[0].sizes[at[0]];
      for (int k = 1; k < count; ++k)
        if (rest[k].sizes[at[k]] < dim.size)
          dim.size = rest[k].sizes[at[k]];
      for (int k = 0; k < count; ++k) {
        int64_t &size = rest[k].sizes[at[k]];
        int64_t &stride = rest[k].strides[at[k]];
        if (size % dim.size != 0)
          return false;
        dim.strides[k] = stride;
        size /= dim.size;
        stride *= dim.size;
        at[k] += size == 1;
      }
    }
    return true;
  }

  /// Walks the `lead` operand's memory upwards, in as few dimensions as possible and at least one.
  TENSORITER_COMPACT void simplify(int lead) {
    for (int d = 0; d < ndim; ++d)
      if (dims[d].strides[lead] < 0)
        reverse(dims[d]);
    for (int d = 1; d < ndim; ++d)
      for (int e = d; e > 0 && runs_faster(dims[e], dims[e - 1], lead); --e)
        std::swap(dims[e], dims[e - 1]);
    merge();
  }

  /// Regroups equally wide elements into units of `bytes`, if all rows are whole aligned units.
  bool regroup(int bytes) {
    const int64_t row_bytes = dims[0].size * element_size[0];
    for (int k = 0; k < operands; ++k)
      if (row_bytes % bytes != 0 || !is_contiguous_in(0, k) || !rows_are_aligned(k, bytes))
        return false;
    dims[0].size = row_bytes / bytes;
    for (int k = 0; k < operands; ++k)
      dims[0].strides[k] = element_size[k] = bytes;
    return true;
  }

  /// Calls `visit` on pieces of at most `limit` elements that together cover the iteration.
  template <class Visit>
  TENSORITER_COMPACT void split(int64_t limit, const Visit &visit) const {
    if (numel() <= limit) {
      visit(*this);
      return;
    }
    int longest = 0;
    for (int d = 1; d < ndim; ++d)
      if (dims[d].size >= dims[longest].size)
        longest = d;
    // A round cut leaves the second piece as well aligned as the first.
    constexpr int64_t kRound = 256;
    const int64_t half = dims[longest].size / 2;
    const int64_t cut = half < kRound ? half : half / kRound * kRound;
    Iteration piece = *this;
    piece.dims[longest].size = cut;
    piece.split(limit, visit);
    piece.dims[longest].size = dims[longest].size - cut;
    for (int k = 0; k < operands; ++k)
      piece.data[k] += cut * dims[longest].strides[k];
    piece.split(limit, visit);
  }

private:
  void reverse(Dim &dim) {
    for (int k = 0; k < operands; ++k) {
      data[k] += (dim.size - 1) * dim.strides[k];
      dim.strides[k] = -dim.strides[k];
    }
  }

  /// The lead decides. Where it is broadcast, the next operand that moves in both does.
  bool runs_faster(const Dim &a, const Dim &b, int lead) const {
    for (int i = 0; i < operands; ++i) {
      const int k = (lead + i) % operands;
      const int64_t in_a = magnitude(a.strides[k]);
      const int64_t in_b = magnitude(b.strides[k]);
      if (in_a != 0 && in_b != 0 && in_a != in_b)
        return in_a < in_b;
    }
    return false;
  }

  bool continues(const Dim &inner, const Dim &outer) const {
    for (int k = 0; k < operands; ++k)
      if (outer.strides[k] != inner.size * inner.strides[k])
        return false;
    return true;
  }

  void merge() {
    int kept = 0;
    for (int d = 0; d < ndim; ++d) {
      if (kept > 0 && continues(dims[kept - 1], dims[d]))
        dims[kept - 1].size *= dims[d].size;
      else
        dims[kept++] = dims[d];
    }
    ndim = kept;
    if (ndim == 0) {
      dims[ndim++].size = 1;
      for (int k = 0; k < operands; ++k)
        dims[0].strides[k] = element_size[k];
    }
  }
};

} // namespace tensoriter::detail
