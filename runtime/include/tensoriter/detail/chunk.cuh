// V neighbouring elements of a row, wherever the row starts and ends.
#pragma once

#include "ports.cuh"

namespace tensoriter::detail {

/// Which of the positions [first, first + V) lie in a row of `size` elements.
template <int V>
struct Window {
  int first;
  int size;

  TENSORITER_DEVICE bool has(int v) const {
    return static_cast<uint32_t>(first + v) < static_cast<uint32_t>(size);
  }
  TENSORITER_DEVICE bool is_empty() const { return first >= size; }
  TENSORITER_DEVICE bool is_whole() const { return first >= 0 && first + V <= size; }
  /// Far enough from both ends that the aligned vectors around it are inside the row too.
  TENSORITER_DEVICE bool is_interior() const { return first >= V && first + 2 * V <= size; }
};

/// How many elements `address` lies past a vector boundary.
template <int V>
TENSORITER_DEVICE int phase(const char *address, int element_shift) {
  return static_cast<int>((reinterpret_cast<uintptr_t>(address) >> element_shift) % V);
}

inline int log2_of(int power_of_two) {
  int shift = 0;
  while ((1 << shift) < power_of_two)
    ++shift;
  return shift;
}

/// A misaligned chunk is loaded as the two aligned vectors around it and shifted into place.
/// Loading and shifting are separate steps, so that all of a thread's loads are in flight at once.
template <class T, int V>
class Chunk {
  static constexpr int kSize = sizeof(T);
  static constexpr int kBytes = kSize * V;
  static constexpr bool kCanShift = kBytes >= 4 && V > 1;

public:
  Pack<T, V> pack;

  TENSORITER_DEVICE void fetch(const char *row, int64_t stride, Window<V> window) {
    const char *address = row + window.first * stride;
    shift_ = static_cast<int>(reinterpret_cast<uintptr_t>(address) % kBytes);
    if (stride == kSize && (shift_ == 0 ? window.is_whole() : kCanShift && window.is_interior())) {
      low_ = load<Bits<kBytes>>(address - shift_);
      if (shift_ != 0)
        high_ = load<Bits<kBytes>>(address - shift_ + kBytes);
      return;
    }
    shift_ = 0;
    Pack<Bits<kSize>, V> gathered{};
    TENSORITER_UNROLL
    for (int v = 0; v < V; ++v, address += stride)
      if (window.has(v))
        gathered.values[v] = load<Bits<kSize>>(address);
    low_ = from_bits<Bits<kBytes>>(gathered);
  }

  /// Turns what was fetched into `pack`.
  TENSORITER_DEVICE void settle() {
    if constexpr (kCanShift)
      if (shift_ != 0)
        low_ = shifted();
    pack = from_bits<Pack<T, V>>(low_);
  }

  TENSORITER_DEVICE void put(char *row, int64_t stride, Window<V> window) const {
    char *address = row + window.first * stride;
    if (stride == kSize && window.is_whole() &&
        reinterpret_cast<uintptr_t>(address) % kBytes == 0) {
      store(address, pack);
      return;
    }
    TENSORITER_UNROLL
    for (int v = 0; v < V; ++v, address += stride)
      if (window.has(v))
        store(address, pack.values[v]);
  }

private:
  /// A barrel shift: registers cannot be indexed by a value known only at run time.
  TENSORITER_DEVICE Bits<kBytes> shifted() const {
    constexpr int kWords = kBytes / 4;
    auto both = from_bits<Pack<uint32_t, 2 * kWords>>(Pack<Bits<kBytes>, 2>{{low_, high_}});
    TENSORITER_UNROLL
    for (int step = kWords / 2; step > 0; step /= 2) {
      TENSORITER_UNROLL
      for (int w = 0; w < kWords + step; ++w)
        both.values[w] = (shift_ & (step * 4)) != 0 ? both.values[w + step] : both.values[w];
    }
    const int bits = kSize < 4 ? (shift_ & 3) * 8 : 0;
    Pack<uint32_t, kWords> result;
    TENSORITER_UNROLL
    for (int w = 0; w < kWords; ++w)
      result.values[w] =
          static_cast<uint32_t>((uint64_t{both.values[w + 1]} << 32 | both.values[w]) >> bits);
    return from_bits<Bits<kBytes>>(result);
  }

  Bits<kBytes> low_ = unwritten<Bits<kBytes>>();
  Bits<kBytes> high_{};
  int shift_ = 0;
};

/// Runs the functor on the elements of settled chunks that lie in the row.
template <int V, class Op, class... T>
TENSORITER_DEVICE void call_in_window(Window<V> window, const Op &op, Chunk<T, V> &...chunks) {
  TENSORITER_UNROLL
  for (int v = 0; v < V; ++v)
    if (window.has(v))
      call(op, &chunks.pack.values[v]...);
}

} // namespace tensoriter::detail
