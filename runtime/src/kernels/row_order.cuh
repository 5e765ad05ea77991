// Sorts out duplicate row indices first, so that the update itself needs no atomics.
#pragma once

#include "tensoriter/view.h"

#include <memory>

namespace tensoriter::detail {

/// An entry holds the wrapped row above these bits, and the index's place in its batch in them.
inline constexpr int kPlaceBits = 18;

/// Longer lists go a batch at a time, which bounds the working memory at 6 MiB.
inline constexpr int kRowBatch = 1 << kPlaceBits;

__device__ inline int64_t row_of(uint64_t entry) {
  return static_cast<int64_t>(entry >> kPlaceBits);
}
__device__ inline int64_t place_of(uint64_t entry) {
  return static_cast<int64_t>(entry % kRowBatch);
}

/// Set in an entry whose row a later one names too.
inline constexpr uint64_t kSuperseded = uint64_t{1} << 63;

struct IndexBatch {
  const TensorView &indices;
  int64_t first;
  int count;
  int64_t rows;
};

/// An entry for each index of a batch, in device memory that is released in stream order.
struct RowEntries {
  struct Release {
    cudaStream_t stream;
    void operator()(uint64_t *words) const { cudaFreeAsync(words, stream); }
  };

  std::unique_ptr<uint64_t, Release> memory;
  const uint64_t *data;
};

/// Sorted by row, and then by place.
RowEntries sort_by_row(cudaStream_t stream, const IndexBatch &batch);

/// By place, with kSuperseded set. That is all an overwrite needs, at a fraction of a sort's cost.
RowEntries mark_superseded(cudaStream_t stream, const IndexBatch &batch);

} // namespace tensoriter::detail
