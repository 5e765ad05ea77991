// THC's gemm, gemv and ger, in a program that has no cuBLAS.
#include "Blas.h"

using namespace thc_reference;

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE_BLAS(Letter, T)                                                                     \
  void THCudaBlas_##Letter##gemm(THCState *state, char transa, char transb, long m, long n,        \
                                 long k, T alpha, T *a, long lda, T *b, long ldb, T beta, T *c,    \
                                 long ldc) {                                                       \
    gemm(state, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);                     \
  }                                                                                                \
  void THCudaBlas_##Letter##gemv(THCState *state, char trans, long m, long n, T alpha, T *a,       \
                                 long lda, T *x, long incx, T beta, T *y, long incy) {             \
    gemv(state, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);                               \
  }                                                                                                \
  void THCudaBlas_##Letter##ger(THCState *state, long m, long n, T alpha, T *x, long incx, T *y,   \
                                long incy, T *a, long lda) {                                       \
    gemm(state, 't', 'n', m, n, 1, alpha, x, incx, y, incy, ScalarConvert<int, T>::to(1), a, lda); \
  }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_BLAS(S, float)
DEFINE_BLAS(D, double)
DEFINE_BLAS(H, half)
DEFINE_BLAS(, float)
