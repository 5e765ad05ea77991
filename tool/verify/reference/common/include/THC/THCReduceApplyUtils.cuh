// What THC's apply and reduce kernels share.
#pragma once

#include "THCDeviceUtils.cuh"
#include "THCTensor.h"
#include "THCTensorInfo.cuh"

enum TensorArgType { ReadWrite, ReadOnly };

void THCCheckTensorDims(THCState *state, THCudaTensor *tensor, int position);
THC_API bool THC_getGridFromTiles(ptrdiff_t tiles, dim3 &grid);

#ifdef __CUDACC__
template <typename IndexType>
__device__ IndexType getLinearBlockId() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

/// Reduces the values of the block's first `count` threads. Only thread 0 gets the result.
template <typename T, typename ReduceOp>
__device__ T reduceBlock(T *shared, int count, T value, ReduceOp reduce, T identity) {
  if (count == 0)
    return identity;
  if (threadIdx.x < count)
    shared[threadIdx.x] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int i = 1; i < count; ++i)
      value = reduce(value, shared[i]);
  __syncthreads();
  return value;
}

template <typename T, typename ReduceOp, int N>
__device__ void reduceNValuesInBlock(T *shared, T values[N], int count, ReduceOp reduce,
                                     T identity) {
  for (int i = 0; i < N; ++i)
    values[i] = reduceBlock(shared, count, values[i], reduce, identity);
}
#endif
