// The oracle for THC's forms of 2014, which took no state and worked in place. No compiler for
// today's GPUs builds that cutorch, so each is the later form that replaced it.
#pragma once

#include <THC/THC.h>

extern THCState *state;

#define ROWS_WITH_VALUE(name)                                                                      \
  inline void THCudaTensor_##name(THCudaTensor *self, float value) {                               \
    THCudaTensor_##name(state, self, self, value);                                                 \
  }
#define ROWS_WITH_TENSOR(name)                                                                     \
  inline void THCudaTensor_##name(THCudaTensor *self, THCudaTensor *other) {                       \
    THCudaTensor_##name(state, self, self, other);                                                 \
  }
#define ROWS_PRODUCT(name)                                                                         \
  inline void THCudaTensor_##name(THCudaTensor *self, float beta, float alpha, THCudaTensor *a,    \
                                  THCudaTensor *b) {                                               \
    THCudaTensor_##name(state, self, beta, self, alpha, a, b);                                     \
  }
ROWS_WITH_VALUE(add)
ROWS_WITH_VALUE(mul)
ROWS_WITH_VALUE(div)
ROWS_WITH_TENSOR(cmul)
ROWS_WITH_TENSOR(cdiv)
ROWS_PRODUCT(addmv)
ROWS_PRODUCT(addmm)

inline void THCudaTensor_cadd(THCudaTensor *self, float scale, THCudaTensor *other) {
  THCudaTensor_cadd(state, self, self, scale, other);
}

inline void THCudaTensor_addr(THCudaTensor *self, float alpha, THCudaTensor *a, THCudaTensor *b) {
  THCudaTensor_addr(state, self, 1, self, alpha, a, b);
}

#ifdef __CUDACC__
#include "warp.h"

// This has a class called __any, so it comes before the macro.
#include <cuda/std/functional>

#define __all(vote) __all_sync(__activemask(), vote)
#define __any(vote) __any_sync(__activemask(), vote)
#endif
