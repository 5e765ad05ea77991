// Groups row indices by the row that they name, so that duplicates need no atomics.
#pragma once

#include "tensoriter/view.h"

#include <memory>

namespace tensoriter::detail {

/// An entry holds the wrapped row above these bits, and the index's place in its batch in them.
inline constexpr int kPlaceBits = 18;

/// Longer lists go a batch at a time, which bounds the working memory at about 4 MiB.
inline constexpr int kRowBatch = 1 << kPlaceBits;

__device__ inline int64_t row_of(uint64_t entry) {
  return static_cast<int64_t>(entry >> kPlaceBits);
}
__device__ inline int64_t place_of(uint64_t entry) {
  return static_cast<int64_t>(entry % kRowBatch);
}

/// One batch of indices in device memory, sorted by row and then by place.
class RowOrder {
public:
  RowOrder(cudaStream_t stream, const TensorView &indices, int64_t first, int count, int64_t rows);

  const uint64_t *entries() const { return entries_; }

private:
  struct Release {
    cudaStream_t stream;
    void operator()(void *memory) const { cudaFreeAsync(memory, stream); }
  };

  std::unique_ptr<void, Release> memory_;
  const uint64_t *entries_ = nullptr;
};

} // namespace tensoriter::detail
