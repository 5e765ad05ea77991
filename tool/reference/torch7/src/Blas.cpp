// gemm, gemv and ger, on column-major matrices.
#include "Internal.h"

using namespace thc_reference;

namespace {

/// The `rows` by `columns` matrix that `a` holds, or holds the transpose of.
template <typename T>
View columnMajor(char trans, const T *a, long lda, long rows, long columns) {
  THArgCheck(rows >= 0 && columns >= 0 && lda >= 0, 2, "negative size");
  if (!strchr("nNtTcC", trans))
    THError("trans must be one of: t, n, c");
  return trans == 'n' || trans == 'N' ? matrix(a, rows, 1, columns, lda)
                                      : matrix(a, rows, lda, columns, 1);
}

template <typename T>
void gemm(THCState *state, char transa, char transb, long m, long n, long k, T alpha, T *a,
          long lda, T *b, long ldb, T beta, T *c, long ldc) {
  multiply<T>(state, widen(beta), columnMajor('n', c, ldc, m, n), widen(alpha),
              columnMajor(transa, a, lda, m, k), columnMajor(transb, b, ldb, k, n));
}

template <typename T>
void gemv(THCState *state, char trans, long m, long n, T alpha, T *a, long lda, T *x, long incx,
          T beta, T *y, long incy) {
  if (trans != 'n' && trans != 'N')
    std::swap(m, n);
  multiply<T>(state, widen(beta), columnMajor('t', y, incy, m, 1), widen(alpha),
              columnMajor(trans, a, lda, m, n), columnMajor('t', x, incx, n, 1));
}

} // namespace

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
