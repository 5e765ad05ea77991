// Column-major BLAS on the device.
#pragma once

#include "THCHalf.h"

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define THC_REFERENCE_BLAS(Letter, T, Sum)                                                         \
  THC_API Sum THCudaBlas_##Letter##dot(THCState *state, long n, T *x, long incx, T *y, long incy); \
  THC_API void THCudaBlas_##Letter##gemv(THCState *state, char trans, long m, long n, T alpha,     \
                                         T *a, long lda, T *x, long incx, T beta, T *y,            \
                                         long incy);                                               \
  THC_API void THCudaBlas_##Letter##ger(THCState *state, long m, long n, T alpha, T *x, long incx, \
                                        T *y, long incy, T *a, long lda);                          \
  THC_API void THCudaBlas_##Letter##gemm(THCState *state, char transa, char transb, long m,        \
                                         long n, long k, T alpha, T *a, long lda, T *b, long ldb,  \
                                         T beta, T *c, long ldc);                                  \
  THC_API void THCudaBlas_##Letter##gemmBatched(                                                   \
      THCState *state, char transa, char transb, long m, long n, long k, T alpha, const T *a[],    \
      long lda, const T *b[], long ldb, T beta, T *c[], long ldc, long batches);                   \
  THC_API void THCudaBlas_##Letter##gemmStridedBatched(                                            \
      THCState *state, char transa, char transb, long m, long n, long k, T alpha, const T *a,      \
      long lda, long strideA, const T *b, long ldb, long strideB, T beta, T *c, long ldc,          \
      long strideC, long batches);
// NOLINTEND(bugprone-macro-parentheses)
THC_REFERENCE_BLAS(S, float, float)
THC_REFERENCE_BLAS(D, double, double)
THC_REFERENCE_BLAS(H, half, float)
// Until 2016 there was only float, and no letter.
THC_REFERENCE_BLAS(, float, float)
#undef THC_REFERENCE_BLAS

THC_API void THCudaBlas_swap(THCState *state, long n, float *x, long incx, float *y, long incy);
THC_API void THCudaBlas_scal(THCState *state, long n, float a, float *x, long incx);
THC_API void THCudaBlas_copy(THCState *state, long n, float *x, long incx, float *y, long incy);
THC_API void THCudaBlas_axpy(THCState *state, long n, float a, float *x, long incx, float *y,
                             long incy);
