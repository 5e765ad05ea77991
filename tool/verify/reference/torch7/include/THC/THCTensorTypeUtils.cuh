// The tensor functions under names that a template can reach.
#pragma once

#include "THCHalf.h"
#include "THCNumerics.cuh"
#include "THCTensor.h"
#include "THCTensorInfo.cuh"

template <typename A, typename B>
struct SameType {
  static const bool same = std::is_same<A, B>::value;
};
template <typename A, typename B>
bool isSameType() {
  return SameType<A, B>::same;
}

namespace thc_reference {
/// Whether two indices may name one element, judged from the strides alone.
bool mayOverlap(int dims, const long *size, const long *stride);
} // namespace thc_reference

template <typename Tensor>
struct TensorUtils {};

#define THC_GENERIC_FILE "generic/THCTensorTypeUtils.cuh"
#include "THCGenerateAllTypes.h"

template <typename Tensor, typename IndexType>
TensorInfo<typename TensorUtils<Tensor>::DataType, IndexType> getTensorInfo(THCState *state,
                                                                            Tensor *tensor) {
  IndexType sizes[MAX_CUTORCH_DIMS];
  IndexType strides[MAX_CUTORCH_DIMS];
  for (int d = 0; d < tensor->nDimension; ++d) {
    sizes[d] = tensor->size[d];
    strides[d] = tensor->stride[d];
  }
  return {TensorUtils<Tensor>::getData(state, tensor), tensor->nDimension, sizes, strides};
}

template <typename T>
struct ScalarNegate {
  static __host__ __device__ T to(const T value) { return THCNumerics<T>::neg(value); }
};
template <typename T>
struct ScalarInv {
  static __host__ __device__ T to(const T value) { return THCNumerics<T>::cinv(value); }
};

#ifdef __CUDA_NO_HALF_OPERATORS__
// On the host THC compares the bits, so a NaN equals itself and the two zeros differ.
inline bool operator==(half a, half b) { return __half_raw(a).x == __half_raw(b).x; }
inline bool operator!=(half a, half b) { return !(a == b); }
#endif
