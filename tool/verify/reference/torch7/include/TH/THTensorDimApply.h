// Loops over the rows of host tensors along one dimension. CODE sees each tensor's current row as
// `NAME_data`, `NAME_size` and `NAME_stride`.
#pragma once

#include "THTensorApply.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements.
#define TH_REFERENCE_ROW(TYPE, T, DIM)                                                             \
  TYPE *T##_data = T->storage->data + T->storageOffset;                                            \
  long T##_size = T->size[DIM], T##_stride = T->stride[DIM];                                       \
  for (long th_d = 0, th_rest = th_row; th_d < T->nDimension; ++th_d)                              \
    if (th_d != (DIM)) {                                                                           \
      T##_data += th_rest % T->size[th_d] * T->stride[th_d];                                       \
      th_rest /= T->size[th_d];                                                                    \
    }
#define TH_REFERENCE_SAME_ROWS(A, B, DIM)                                                          \
  for (int th_d = 0; th_d < A->nDimension; ++th_d)                                                 \
    if (A->nDimension != B->nDimension || (th_d != (DIM) && A->size[th_d] != B->size[th_d]))       \
      THError("inconsistent tensor size");

#define TH_TENSOR_DIM_APPLY2(TYPE_A, A, TYPE_B, B, DIM, ...)                                       \
  {                                                                                                \
    long *TH_TENSOR_DIM_APPLY_counter = NULL;                                                      \
    int TH_TENSOR_DIM_APPLY_hasFinished = 0, TH_TENSOR_DIM_APPLY_i = (DIM);                        \
    if (TH_TENSOR_DIM_APPLY_i < 0 || TH_TENSOR_DIM_APPLY_i >= A->nDimension)                       \
      THError("invalid dimension");                                                                \
    TH_REFERENCE_SAME_ROWS(A, B, DIM)                                                              \
    for (long th_row = 0;                                                                          \
         th_row < TH_REFERENCE_COUNT(A) / A->size[DIM] && !TH_TENSOR_DIM_APPLY_hasFinished;        \
         ++th_row) {                                                                               \
      TH_REFERENCE_ROW(TYPE_A, A, DIM) TH_REFERENCE_ROW(TYPE_B, B, DIM) __VA_ARGS__                \
    }                                                                                              \
  }
// From late 2017 on, the name of the shapes' check came before CODE. It is undefined here, and the
// last argument is taken.
#define TH_REFERENCE_SECOND(A, B, ...) B
#define TH_REFERENCE_CODE(...) TH_REFERENCE_SECOND(__VA_ARGS__, __VA_ARGS__, )
#define TH_TENSOR_DIM_APPLY3(TYPE_A, A, TYPE_B, B, TYPE_C, C, DIM, ...)                            \
  {TH_REFERENCE_SAME_ROWS(A, C, DIM) TH_TENSOR_DIM_APPLY2(                                         \
      TYPE_A, A, TYPE_B, B, DIM, TH_REFERENCE_ROW(TYPE_C, C, DIM) TH_REFERENCE_CODE(__VA_ARGS__))}
// NOLINTEND(bugprone-macro-parentheses)
