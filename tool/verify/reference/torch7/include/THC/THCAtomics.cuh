// atomicAdd for the element types that CUDA lacks it for.
#pragma once

#include "THCHalf.h"
#include "THCNumerics.cuh"

#ifdef __CUDACC__
namespace thc_reference {

/// Adds to a value narrower than a word, by swapping the word that holds it.
template <typename T>
__device__ void addWithinWord(T *address, T value) {
  const size_t offset = reinterpret_cast<size_t>(address) % sizeof(unsigned);
  auto *word = reinterpret_cast<unsigned *>(reinterpret_cast<char *>(address) - offset);
  const unsigned shift = offset * CHAR_BIT;
  const unsigned mask = ((1U << sizeof(T) * CHAR_BIT) - 1) << shift;
  for (unsigned seen = *word, expected = ~seen; seen != expected;) {
    expected = seen;
    const unsigned sum = (expected & mask) + (static_cast<unsigned>(value) << shift);
    seen = atomicCAS(word, expected, (expected & ~mask) | (sum & mask));
  }
}

} // namespace thc_reference

inline __device__ void atomicAdd(unsigned char *address, unsigned char value) {
  thc_reference::addWithinWord(address, value);
}
inline __device__ void atomicAdd(char *address, char value) {
  thc_reference::addWithinWord(address, value);
}
inline __device__ void atomicAdd(short *address, short value) {
  thc_reference::addWithinWord(address, value);
}
inline __device__ void atomicAdd(long *address, long value) {
  atomicAdd(reinterpret_cast<unsigned long long *>(address),
            static_cast<unsigned long long>(value));
}
#endif
