// Loops over host tensors. CODE sees each tensor's current element as `NAME_data`.
#pragma once

#include "THGeneral.h"

static inline ptrdiff_t THReference_count(int dims, const long *size) {
  ptrdiff_t count = dims > 0;
  for (int d = 0; d < dims; ++d)
    count *= size[d];
  return count;
}

static inline ptrdiff_t THReference_offset(int dims, const long *size, const long *stride,
                                           ptrdiff_t index) {
  ptrdiff_t offset = 0;
  for (int d = dims - 1; d >= 0; index /= size[d--])
    offset += index % size[d] * stride[d];
  return offset;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements.
#define TH_REFERENCE_COUNT(T) THReference_count(T->nDimension, T->size)
#define TH_REFERENCE_ELEMENT(TYPE, T)                                                              \
  TYPE *T##_data = T->storage->data + T->storageOffset +                                           \
                   THReference_offset(T->nDimension, T->size, T->stride, th_index);
#define TH_REFERENCE_SAME_COUNT(A, B)                                                              \
  if (TH_REFERENCE_COUNT(A) != TH_REFERENCE_COUNT(B))                                              \
    THError("inconsistent tensor size");

#define TH_TENSOR_APPLY(TYPE, A, ...)                                                              \
  {                                                                                                \
    int TH_TENSOR_APPLY_hasFinished = 0;                                                           \
    for (ptrdiff_t th_index = 0; th_index < TH_REFERENCE_COUNT(A) && !TH_TENSOR_APPLY_hasFinished; \
         ++th_index) {                                                                             \
      TH_REFERENCE_ELEMENT(TYPE, A)                                                                \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }
#define TH_TENSOR_APPLY2(TYPE_A, A, TYPE_B, B, ...)                                                \
  {TH_REFERENCE_SAME_COUNT(A, B)                                                                   \
       TH_TENSOR_APPLY(TYPE_A, A, TH_REFERENCE_ELEMENT(TYPE_B, B) __VA_ARGS__)}
#define TH_TENSOR_APPLY3(TYPE_A, A, TYPE_B, B, TYPE_C, C, ...)                                     \
  {TH_REFERENCE_SAME_COUNT(A, C)                                                                   \
       TH_TENSOR_APPLY2(TYPE_A, A, TYPE_B, B, TH_REFERENCE_ELEMENT(TYPE_C, C) __VA_ARGS__)}
// NOLINTEND(bugprone-macro-parentheses)
