// From a THC tensor to a THCDeviceTensor.
#pragma once

#include "THCDeviceTensor.cuh"
#include "THCTensor.h"

#include <limits>

template <typename T, int Dim, typename IndexT = int,
          template <typename> class PtrTraits = DefaultPtrTraits, typename Tensor>
THCDeviceTensor<T, Dim, IndexT, PtrTraits> toDeviceTensor(THCState *, Tensor *tensor) {
  if (tensor->nDimension != Dim)
    THError("THCudaTensor dimension mismatch");
  IndexT sizes[Dim];
  IndexT strides[Dim];
  for (int d = 0; d < Dim; ++d) {
    sizes[d] = static_cast<IndexT>(tensor->size[d]);
    strides[d] = static_cast<IndexT>(tensor->stride[d]);
  }
  return {tensor->storage->data + tensor->storageOffset, sizes, strides};
}

/// Pads or merges the outer dimensions until there are `Dim`.
template <typename T, int Dim, typename IndexT = int,
          template <typename> class PtrTraits = DefaultPtrTraits>
THCDeviceTensor<T, Dim, IndexT, PtrTraits> toDeviceTensorCast(THCState *state,
                                                              THCudaTensor *tensor);
