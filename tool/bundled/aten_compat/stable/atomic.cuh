// The atomic sums that ATen adds to CUDA's, for half precision and for integers.
#pragma once

#include "aten.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace aten::cuda {

/// For an element of one or two bytes, by swapping the word that holds it.
template <typename T>
__device__ T add_in_word(T *address, T value) {
  const size_t offset = reinterpret_cast<size_t>(address) % sizeof(unsigned);
  auto *word = reinterpret_cast<unsigned *>(reinterpret_cast<char *>(address) - offset);
  for (unsigned seen = *word;;) {
    unsigned wanted = seen;
    T old;
    memcpy(&old, reinterpret_cast<char *>(&wanted) + offset, sizeof(T));
    const auto sum = static_cast<T>(old + value);
    memcpy(reinterpret_cast<char *>(&wanted) + offset, &sum, sizeof(T));
    const unsigned found = atomicCAS(word, seen, wanted);
    if (found == seen)
      return old;
    seen = found;
  }
}

} // namespace aten::cuda

inline __device__ c10::Half atomicAdd(c10::Half *address, c10::Half value) {
#if __CUDA_ARCH__ >= 700
  return atomicAdd(reinterpret_cast<__half *>(address), static_cast<__half>(value));
#else
  return aten::cuda::add_in_word(address, value);
#endif
}

inline __device__ c10::BFloat16 atomicAdd(c10::BFloat16 *address, c10::BFloat16 value) {
#if __CUDA_ARCH__ >= 800
  return atomicAdd(reinterpret_cast<__nv_bfloat16 *>(address), static_cast<__nv_bfloat16>(value));
#else
  return aten::cuda::add_in_word(address, value);
#endif
}

inline __device__ void atomicAdd(bool *address, bool value) {
  aten::cuda::add_in_word(address, value);
}

inline __device__ void atomicAdd(uint8_t *address, uint8_t value) {
  aten::cuda::add_in_word(address, value);
}

inline __device__ void atomicAdd(int8_t *address, int8_t value) {
  aten::cuda::add_in_word(address, value);
}

inline __device__ void atomicAdd(int16_t *address, int16_t value) {
  aten::cuda::add_in_word(address, value);
}

inline __device__ void atomicAdd(int64_t *address, int64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long *>(address),
            static_cast<unsigned long long>(value));
}
