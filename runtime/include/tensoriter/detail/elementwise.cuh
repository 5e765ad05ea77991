// The kernels at both ends of the range: contiguous and aligned, any strides, and unrelated shapes.
#pragma once

#include "indexer.cuh"
#include "ports.cuh"

namespace tensoriter::detail {

/// Issues all loads of a thread, then runs the functor, then stores.
template <int V, int U, class... Ports>
struct Batches {
  template <class Op>
  static TENSORITER_DEVICE void run(char *const (&addresses)[sizeof...(Ports)][U], int count,
                                    const Op &op, const Ports &...ports) {
    run_on(addresses, count, op, ports..., typename Ports::template Batch<V, U>{}...);
  }

private:
  template <class Op>
  static TENSORITER_DEVICE void run_on(char *const (&addresses)[sizeof...(Ports)][U], int count,
                                       const Op &op, const Ports &...ports,
                                       typename Ports::template Batch<V, U>... batches) {
    (ports.read(batches, addresses[Ports::kIndex], count), ...);
    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u) {
      if (u < count) {
        TENSORITER_UNROLL
        for (int v = 0; v < V; ++v)
          call(op, batches.at(u, v)...);
      }
    }
    (ports.write(batches, addresses[Ports::kIndex], count), ...);
  }
};

/// Every operand is contiguous, and aligned for packs of V. A thread takes U packs.
template <int N, int V, int U>
class Flat {
public:
  static constexpr int kBlockThreads = kThreads;

  static bool suits(const Iteration &iteration) {
    for (int k = 0; k < N; ++k) {
      // An operand of no size is a constant, which has no address.
      const auto pack_bytes = static_cast<uintptr_t>(iteration.element_size[k]) * V;
      if (!iteration.is_contiguous_in(0, k) ||
          (pack_bytes != 0 && reinterpret_cast<uintptr_t>(iteration.data[k]) % pack_bytes != 0))
        return false;
    }
    return iteration.ndim == 1;
  }

  explicit Flat(const Iteration &iteration) : size_(static_cast<uint32_t>(iteration.numel())) {
    for (int k = 0; k < N; ++k)
      data_[k] = iteration.data[k];
  }

  uint32_t blocks() const { return ceil_div(size_, int64_t{kThreads} * U * V); }

  template <class Op, class... Ports>
  TENSORITER_DEVICE void run(Thread thread, const Op &op, const Ports &...ports) const {
    const uint32_t packs = size_ / V;
    run_packs<V, U>(thread.block * (kThreads * U) + thread.index, packs, op, ports...);
    if constexpr (V > 1)
      if (thread.block == 0 && thread.index < size_ % V)
        run_packs<1, 1>(packs * V + thread.index, size_, op, ports...);
  }

private:
  template <int Width, int Count, class Op, class... Ports>
  TENSORITER_DEVICE void run_packs(uint32_t first, uint32_t end, const Op &op,
                                   const Ports &...ports) const {
    if (first >= end)
      return;
    char *addresses[N][Count];
    int count = 1;
    TENSORITER_UNROLL
    for (int u = 0; u < Count; ++u) {
      const int64_t element = (int64_t{first} + int64_t{u} * kThreads) * Width;
      ((addresses[Ports::kIndex][u] = data_[Ports::kIndex] + element * ports.element_size()), ...);
      if (first + u * kThreads < end)
        count = u + 1;
    }
    Batches<Width, Count, Ports...>::run(addresses, count, op, ports...);
  }

  char *data_[N] = {};
  uint32_t size_;
};

/// Any strides over one shape.
template <int N>
class Strided {
public:
  static constexpr int kBlockThreads = kThreads;

  explicit Strided(const Iteration &iteration)
      : size_(static_cast<uint32_t>(iteration.numel())), indexer_(iteration) {}

  uint32_t blocks() const { return ceil_div(size_, int64_t{kThreads} * kStridedUnroll); }

  template <class Op, class... Ports>
  TENSORITER_DEVICE void run(Thread thread, const Op &op, const Ports &...ports) const {
    const uint32_t first = thread.block * (kThreads * kStridedUnroll) + thread.index;
    if (first >= size_)
      return;
    const auto count = static_cast<int>((size_ - first + kThreads - 1) / kThreads);
    uint32_t indices[kStridedUnroll];
    TENSORITER_UNROLL
    for (int u = 0; u < kStridedUnroll; ++u)
      indices[u] = first + u * kThreads;
    char *addresses[N][kStridedUnroll];
    indexer_.locate(indices, addresses);
    Batches<1, kStridedUnroll, Ports...>::run(addresses, count, op, ports...);
  }

private:
  uint32_t size_;
  Indexer<N> indexer_;
};

/// Each operand keeps its own shape, and the functor gets real addresses. Slow, and always right.
template <int N>
class Paired {
public:
  static constexpr int kBlockThreads = kThreads;

  explicit Paired(const Layout *layouts) {
    for (int k = 0; k < N; ++k)
      layouts_[k] = layouts[k].collapsed();
  }

  uint32_t blocks() const { return ceil_div(layouts_[0].numel, kThreads); }

  template <class Op, class... Ports>
  TENSORITER_DEVICE void run(Thread thread, const Op &op, const Ports &.../*ports*/) const {
    const int64_t index = int64_t{thread.block} * kThreads + thread.index;
    if (index < layouts_[0].numel)
      call(op, reinterpret_cast<typename Ports::value_type *>(
                   locate(layouts_[Ports::kIndex], index))...);
  }

private:
  static TENSORITER_DEVICE char *locate(const Layout &layout, int64_t index) {
    char *address = layout.data;
    TENSORITER_NO_UNROLL
    for (int d = 0; d < layout.ndim; ++d) {
      address += index % layout.sizes[d] * layout.strides[d];
      index /= layout.sizes[d];
    }
    return address;
  }

  Layout layouts_[N];
};

} // namespace tensoriter::detail
