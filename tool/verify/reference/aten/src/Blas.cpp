// THC's BLAS on cuBLAS, so that it rounds as THC did.
#include "THC.h"

namespace {

cublasOperation_t operation(char trans) {
  if (!strchr("nNtTcC", trans))
    THError("trans must be one of: t, n, c");
  return trans == 'n' || trans == 'N' ? CUBLAS_OP_N : CUBLAS_OP_T;
}

/// THC replaces the leading dimension of an array that has one column.
long repaired(long leading, char trans, long rows, long columns) {
  if (operation(trans) == CUBLAS_OP_N)
    return columns == 1 ? rows : leading;
  return rows == 1 ? columns : leading;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-narrowing-conversions): T is a type, and THC
// narrowed its sizes too.
#define DEFINE_BLAS(Letter, Routine, T)                                                            \
  T THCudaBlas_##Letter##dot(THCState *state, long n, T *x, long incx, T *y, long incy) {          \
    T sum = 0;                                                                                     \
    THCublasCheck(Routine##dot_v2(THCState_getCurrentBlasHandle(state), n, x, n == 1 ? 1 : incx,   \
                                  y, n == 1 ? 1 : incy, &sum));                                    \
    return sum;                                                                                    \
  }                                                                                                \
  void THCudaBlas_##Letter##gemv(THCState *state, char trans, long m, long n, T alpha, T *a,       \
                                 long lda, T *x, long incx, T beta, T *y, long incy) {             \
    THCublasCheck(Routine##gemv_v2(THCState_getCurrentBlasHandle(state), operation(trans), m, n,   \
                                   &alpha, a, repaired(lda, 'n', m, n), x, incx, &beta, y, incy)); \
  }                                                                                                \
  void THCudaBlas_##Letter##ger(THCState *state, long m, long n, T alpha, T *x, long incx, T *y,   \
                                long incy, T *a, long lda) {                                       \
    THCublasCheck(Routine##ger_v2(THCState_getCurrentBlasHandle(state), m, n, &alpha, x, incx, y,  \
                                  incy, a, repaired(lda, 'n', m, n)));                             \
  }                                                                                                \
  void THCudaBlas_##Letter##gemm(THCState *state, char transa, char transb, long m, long n,        \
                                 long k, T alpha, T *a, long lda, T *b, long ldb, T beta, T *c,    \
                                 long ldc) {                                                       \
    THCublasCheck(Routine##gemm_v2(THCState_getCurrentBlasHandle(state), operation(transa),        \
                                   operation(transb), m, n, k, &alpha, a,                          \
                                   repaired(lda, transa, m, k), b, repaired(ldb, transb, k, n),    \
                                   &beta, c, repaired(ldc, 'n', m, n)));                           \
  }                                                                                                \
  void THCudaBlas_##Letter##gemmBatched(THCState *state, char transa, char transb, long m, long n, \
                                        long k, T alpha, const T *a[], long lda, const T *b[],     \
                                        long ldb, T beta, T *c[], long ldc, long batches) {        \
    THCublasCheck(Routine##gemmBatched(                                                            \
        THCState_getCurrentBlasHandle(state), operation(transa), operation(transb), m, n, k,       \
        &alpha, a, repaired(lda, transa, m, k), b, repaired(ldb, transb, k, n), &beta, c,          \
        repaired(ldc, 'n', m, n), batches));                                                       \
  }                                                                                                \
  void THCudaBlas_##Letter##gemmStridedBatched(                                                    \
      THCState *state, char transa, char transb, long m, long n, long k, T alpha, const T *a,      \
      long lda, long strideA, const T *b, long ldb, long strideB, T beta, T *c, long ldc,          \
      long strideC, long batches) {                                                                \
    THCublasCheck(Routine##gemmStridedBatched(                                                     \
        THCState_getCurrentBlasHandle(state), operation(transa), operation(transb), m, n, k,       \
        &alpha, a, repaired(lda, transa, m, k), strideA, b, repaired(ldb, transb, k, n), strideB,  \
        &beta, c, repaired(ldc, 'n', m, n), strideC, batches));                                    \
  }
DEFINE_BLAS(S, cublasS, float)
DEFINE_BLAS(D, cublasD, double)
DEFINE_BLAS(, cublasS, float)
// NOLINTEND(bugprone-macro-parentheses,bugprone-narrowing-conversions)
