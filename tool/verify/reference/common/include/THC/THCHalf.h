// CUDA's half as THC offers it.
#pragma once

#include "THCGeneral.h"

#include <cuda_fp16.h>

#define CUDA_HALF_TENSOR 1

// The element of a CudaHalfTensor, which became at::Half in 2018.
#ifndef THC_REFERENCE_HALF
#define THC_REFERENCE_HALF half
#endif

#ifndef __cplusplus
typedef struct {
  unsigned short x;
} half;
#endif

THC_API half THC_float2half(float value);
THC_API float THC_half2float(half value);
THC_API void THCFloat2Half(THCState *state, half *out, float *in, ptrdiff_t count);
THC_API void THCHalf2Float(THCState *state, float *out, half *in, ptrdiff_t count);
THC_API int THC_nativeHalfInstructions(THCState *state);
THC_API int THC_fastHalfInstructions(THCState *state);
