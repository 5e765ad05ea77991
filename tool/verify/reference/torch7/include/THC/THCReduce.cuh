// Reduction along one dimension.
#pragma once

#include "THCReduceApplyUtils.cuh"
#include "THCTensorTypeUtils.cuh"

// The parameters after `in` changed several times, so these take any. Neither has a body.
template <typename Tensor, typename... Rest>
bool THC_reduceDim(THCState *state, Tensor *out, Tensor *in, const Rest &...rest);
template <typename... Rest>
bool THCudaTensor_reduceDim(THCState *state, THCudaTensor *out, THCudaTensor *in,
                            const Rest &...rest);
