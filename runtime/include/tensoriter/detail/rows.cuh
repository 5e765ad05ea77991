// The kernel for rows: slices, broadcasts and misaligned operands.
#pragma once

#include "chunk.cuh"
#include "indexer.cuh"

namespace tensoriter::detail {

/// The lead is contiguous within a row, and each row is cut at the lead's vector boundaries.
template <class... Ports>
class Rows {
  static constexpr int N = sizeof...(Ports);
  static constexpr int V = Shape<Ports...>::kVector;
  static constexpr int U = Shape<Ports...>::kRowsUnroll;
  static constexpr int kLead = Shape<Ports...>::kLead;

public:
  static constexpr int kBlockThreads = kThreads;
  static constexpr bool kUsesShared = false;

  static bool suits(const Iteration &iteration) {
    const int64_t size = iteration.dims[0].size;
    return iteration.is_contiguous_in(0, kLead) &&
           (size >= int64_t{kMinRowVectors} * V ||
            (size % V == 0 &&
             iteration.rows_are_aligned(kLead, V * iteration.element_size[kLead])));
  }

  explicit Rows(const Iteration &iteration)
      : size_(static_cast<int>(iteration.dims[0].size)),
        lead_shift_(log2_of(iteration.element_size[kLead])),
        chunks_per_row_(ceil_div(
            size_ +
                (iteration.rows_are_aligned(kLead, V * iteration.element_size[kLead]) ? 0 : V - 1),
            V)),
        chunks_(static_cast<uint32_t>(iteration.numel() / size_) * chunks_per_row_.divisor),
        rows_(iteration, 1) {
    for (int k = 0; k < N; ++k)
      strides_[k] = iteration.dims[0].strides[k];
  }

  uint32_t blocks() const { return ceil_div(chunks_, int64_t{kThreads} * U); }

  template <class Op>
  TENSORITER_DEVICE void run(Thread thread, const Op &op, const Ports &.../*ports*/) const {
    run_on(thread, op, Chunks<Ports>{}...);
  }

private:
  template <class Port>
  struct Chunks {
    Chunk<typename Port::value_type, V> of[U];
  };

  template <class Op>
  TENSORITER_DEVICE void run_on(Thread thread, const Op &op, Chunks<Ports>... chunks) const {
    uint32_t indices[U];
    Window<V> windows[U];
    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u) {
      indices[u] = (thread.block * U + u) * kThreads + thread.index;
      windows[u].size = indices[u] < chunks_ ? size_ : 0;
      windows[u].first = static_cast<int>(chunks_per_row_.take_remainder(indices[u])) * V;
    }
    char *rows[N][U];
    rows_.locate(indices, rows);

    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u) {
      windows[u].first -= phase<V>(rows[kLead][u], lead_shift_);
      ((Ports::kReads
            ? chunks.of[u].fetch(rows[Ports::kIndex][u], strides_[Ports::kIndex], windows[u])
            : void()),
       ...);
    }
    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u) {
      (chunks.of[u].settle(), ...);
      call_in_window(windows[u], op, chunks.of[u]...);
      ((Ports::kWrites
            ? chunks.of[u].put(rows[Ports::kIndex][u], strides_[Ports::kIndex], windows[u])
            : void()),
       ...);
    }
  }

  int size_;
  int lead_shift_;
  Divider chunks_per_row_;
  uint32_t chunks_;
  int64_t strides_[N] = {};
  Indexer<N> rows_;
};

} // namespace tensoriter::detail
