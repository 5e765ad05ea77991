// The kernel for transposes.
#pragma once

#include "chunk.cuh"
#include "indexer.cuh"

namespace tensoriter::detail {

/// The lead is contiguous along x (dimension 0), and some inputs along y (dimension 1). A block
/// reads a square of those along y into shared memory, then works along x as the row kernel does.
///
/// Where the lead's rows are misaligned, each row's part of the square moves back to the lead's
/// vector boundary, so the block also stages a margin of V positions before the square.
template <class... Ports>
class Tiles {
  static constexpr int N = sizeof...(Ports);
  static constexpr int V = Shape<Ports...>::kVector;
  static constexpr int kLead = Shape<Ports...>::kLead;
  static constexpr int kEdge = tile_edge(Shape<Ports...>::kWidest);
  static constexpr int kChunksPerLine = kEdge / V;
  static constexpr int kLinesPerPass = tile_threads(Shape<Ports...>::kWidest) / kChunksPerLine;
  static constexpr int kPasses = kEdge / kLinesPerPass;
  static constexpr int kNotStaged = -1;

public:
  static constexpr int kBlockThreads = kLinesPerPass * kChunksPerLine;
  static constexpr bool kUsesShared = true;

  /// The dimension to use as y, or 0 if tiles would not help.
  static int find_y(const Iteration &iteration) {
    if (!iteration.is_contiguous_in(0, kLead) || iteration.dims[0].size < kMinTileExtent)
      return 0;
    for (int d = 1; d < iteration.ndim; ++d)
      if (iteration.dims[d].size >= kMinTileExtent && (is_transposed<Ports>(iteration, d) || ...))
        return d;
    return 0;
  }

  explicit Tiles(const Iteration &iteration)
      : size_x_(static_cast<int>(iteration.dims[0].size)),
        size_y_(static_cast<int>(iteration.dims[1].size)),
        lead_shift_(log2_of(iteration.element_size[kLead])),
        has_margin_(!iteration.rows_are_aligned(kLead, V * iteration.element_size[kLead])),
        tiles_x_(ceil_div(size_x_ + (has_margin_ ? V - 1 : 0), kEdge)),
        tiles_y_(ceil_div(size_y_, kEdge)),
        blocks_(static_cast<uint32_t>(iteration.numel() / size_x_ / size_y_) * tiles_x_.divisor *
                tiles_y_.divisor),
        planes_(iteration, 2) {
    const bool transposed[] = {is_transposed<Ports>(iteration, 1)...};
    for (int k = 0; k < N; ++k) {
      strides_x_[k] = iteration.dims[0].strides[k];
      strides_y_[k] = iteration.dims[1].strides[k];
      const int bytes = (kEdge + V) * kEdge * iteration.element_size[k];
      const bool staged = transposed[k] && shared_bytes_ + bytes <= kMaxSharedBytes;
      staged_at_[k] = staged ? shared_bytes_ : kNotStaged;
      shared_bytes_ += staged ? bytes : 0;
    }
  }

  uint32_t blocks() const { return blocks_; }
  int shared_bytes() const { return shared_bytes_; }

  /// The block's first step. A barrier separates it from run().
  TENSORITER_DEVICE void stage(Thread thread) const {
    const Corner corner = locate(thread.block);
    (stage_operand<Ports>(thread, corner), ...);
  }

  template <class Op>
  TENSORITER_DEVICE void run(Thread thread, const Op &op, const Ports &.../*ports*/) const {
    const Corner corner = locate(thread.block);
    TENSORITER_NO_UNROLL
    for (int line = static_cast<int>(thread.index) / kChunksPerLine;
         line < kEdge && corner.y + line < size_y_; line += kLinesPerPass)
      run_line(thread, corner, line, op, Chunk<typename Ports::value_type, V>{}...);
  }

private:
  struct Corner {
    int x;
    int y;
    char *planes[N][1];
  };

  template <class Port>
  static bool is_transposed(const Iteration &iteration, int y) {
    return !Port::kWrites && iteration.is_contiguous_in(y, Port::kIndex) &&
           magnitude(iteration.dims[0].strides[Port::kIndex]) >
               iteration.element_size[Port::kIndex];
  }

  TENSORITER_DEVICE Corner locate(uint32_t block) const {
    uint32_t index[] = {block};
    Corner corner;
    corner.x = static_cast<int>(tiles_x_.take_remainder(index[0])) * kEdge;
    corner.y = static_cast<int>(tiles_y_.take_remainder(index[0])) * kEdge;
    planes_.locate(index, corner.planes);
    return corner;
  }

  /// Where (x, y) of the square is kept; x starts at -V. The chunks of a line are permuted by x,
  /// so that the threads that gather one y hit different banks.
  template <class Port>
  TENSORITER_DEVICE char *slot(Thread thread, int x, int y) const {
    const auto line = static_cast<uint32_t>(x + V);
    const uint32_t element = line * kEdge + (static_cast<uint32_t>(y) ^ (line & (kEdge - V)));
    return thread.shared + staged_at_[Port::kIndex] +
           element * static_cast<uint32_t>(sizeof(typename Port::value_type));
  }

  template <class Port>
  TENSORITER_DEVICE void stage_operand(Thread thread, const Corner &corner) const {
    if constexpr (!Port::kWrites) {
      if (staged_at_[Port::kIndex] == kNotStaged)
        return;
      const int x = static_cast<int>(thread.index) / kChunksPerLine;
      stage_lines<Port, kPasses>(thread, corner, x);
      if (has_margin_ && x < V)
        stage_lines<Port, 1>(thread, corner, x - V);
    }
  }

  template <class Port, int Count>
  TENSORITER_DEVICE void stage_lines(Thread thread, const Corner &corner, int first_x) const {
    using T = typename Port::value_type;
    const int y = static_cast<int>(thread.index) % kChunksPerLine * V;
    Chunk<Bits<sizeof(T)>, V> chunks[Count];
    TENSORITER_UNROLL
    for (int i = 0; i < Count; ++i) {
      const int x = corner.x + first_x + i * kLinesPerPass;
      if (x >= 0 && x < size_x_)
        chunks[i].fetch(corner.planes[Port::kIndex][0] + x * strides_x_[Port::kIndex], sizeof(T),
                        {corner.y + y, size_y_});
    }
    TENSORITER_UNROLL
    for (int i = 0; i < Count; ++i) {
      chunks[i].settle();
      store(slot<Port>(thread, first_x + i * kLinesPerPass, y), chunks[i].pack);
    }
  }

  template <class Op>
  TENSORITER_DEVICE void run_line(Thread thread, const Corner &corner, int y, const Op &op,
                                  Chunk<typename Ports::value_type, V>... chunks) const {
    char *const rows[] = {corner.planes[Ports::kIndex][0] +
                          (corner.y + y) * strides_y_[Ports::kIndex]...};
    const int x =
        static_cast<int>(thread.index) % kChunksPerLine * V - phase<V>(rows[kLead], lead_shift_);
    const Window<V> window{corner.x + x, size_x_};
    if (window.is_empty())
      return;
    ((Ports::kReads && !is_staged<Ports>()
          ? chunks.fetch(rows[Ports::kIndex], strides_x_[Ports::kIndex], window)
          : void()),
     ...);
    ((is_staged<Ports>() ? gather<Ports>(thread, x, y, chunks.pack) : chunks.settle()), ...);
    call_in_window(window, op, chunks...);
    ((Ports::kWrites ? chunks.put(rows[Ports::kIndex], strides_x_[Ports::kIndex], window) : void()),
     ...);
  }

  template <class Port>
  TENSORITER_DEVICE bool is_staged() const {
    return !Port::kWrites && staged_at_[Port::kIndex] != kNotStaged;
  }

  template <class Port, class T>
  TENSORITER_DEVICE void gather(Thread thread, int x, int y, Pack<T, V> &pack) const {
    TENSORITER_UNROLL
    for (int v = 0; v < V; ++v)
      pack.values[v] = load<T>(slot<Port>(thread, x + v, y));
  }

  int size_x_;
  int size_y_;
  int lead_shift_;
  bool has_margin_;
  Divider tiles_x_;
  Divider tiles_y_;
  uint32_t blocks_;
  int shared_bytes_ = 0;
  int staged_at_[N] = {};
  int64_t strides_x_[N] = {};
  int64_t strides_y_[N] = {};
  Indexer<N> planes_;
};

} // namespace tensoriter::detail
