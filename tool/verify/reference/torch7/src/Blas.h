// gemm and gemv on column-major matrices, computed on the host.
#pragma once

#include "Internal.h"

namespace thc_reference {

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
void gemm(THCState *state, char transa, char transb, long m, long n, long k, T alpha, const T *a,
          long lda, const T *b, long ldb, T beta, T *c, long ldc) {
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

} // namespace thc_reference
