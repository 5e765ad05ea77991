// Small helpers for kernels and their launches.
#pragma once

#include <cuda_runtime.h>

#define FLOAT32_MAX_CONSECUTIVE_INT 16777216.0f

template <typename T>
__host__ __device__ T THCCeilDiv(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

template <typename T>
__host__ __device__ T THCRoundUp(T value, T multiple) {
  return THCCeilDiv(value, multiple) * multiple;
}

template <typename T>
__device__ T doLdg(const T *address) {
  return *address;
}

#ifdef __CUDACC__
inline __device__ unsigned ACTIVE_MASK() { return __activemask(); }

inline __device__ unsigned WARP_BALLOT(int vote, unsigned mask = ~0U) {
  return __ballot_sync(mask, vote);
}

#define THC_REFERENCE_SHUFFLE(name, intrinsic)                                                     \
  template <typename T>                                                                            \
  __device__ T name(T value, int lane, int width = 32, unsigned mask = ~0U) {                      \
    return intrinsic(mask, value, lane, width);                                                    \
  }
THC_REFERENCE_SHUFFLE(WARP_SHFL, __shfl_sync)
THC_REFERENCE_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
THC_REFERENCE_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
THC_REFERENCE_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
#undef THC_REFERENCE_SHUFFLE
#endif
