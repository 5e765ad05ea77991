// A reduction over a block's threads, in THC's order, so that sums round as they did.
#pragma once

namespace aten_compat {

/// Reduces the values of the first `count` threads. Only thread 0 gets the result.
template <typename T, typename Reduce>
__device__ T reduce_block(T *shared, int count, T value, Reduce reduce, T identity) {
  if (count == 0)
    return identity;
  const int thread = static_cast<int>(threadIdx.x), lanes = min(count, warpSize);
  if (thread < count)
    shared[thread] = value;
  __syncthreads();
  if (thread < lanes) {
    for (int i = thread + lanes; i < count; i += lanes)
      value = reduce(value, shared[i]);
    shared[thread] = value;
  }
  __syncthreads();
  if (thread == 0)
    for (int lane = 1; lane < lanes; ++lane)
      value = reduce(value, shared[lane]);
  return value;
}

} // namespace aten_compat
