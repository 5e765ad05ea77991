// Reduction of a whole tensor.
#pragma once

#include "THCReduceApplyUtils.cuh"
#include "THCTensorTypeUtils.cuh"

// The parameters after `in` changed several times, so these take any. Neither has a body.
template <typename Tensor, typename... Rest>
bool THC_reduceAll(THCState *state, Tensor *in, const Rest &...rest);
template <typename... Rest>
bool THCudaTensor_reduceAll(THCState *state, THCudaTensor *in, const Rest &...rest);
