// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
template <>
struct TensorUtils<THTensor> {
  static void resizeAs(THCState *, THTensor *self, THTensor *source) {
    THTensor_(resizeAs)(self, source);
  }
};

#include "Math.h"

void THTensor_(neg)(THTensor *out, THTensor *in) {
  map(state, out, [](accreal x) { return -x; }, in);
}

int THTensor_(equal)(THTensor *a, THTensor *b) {
  return THTensor_(isSameSizeAs)(a, b) && read(state, a) == read(state, b);
}

void THBlas_(gemm)(char transa, char transb, long m, long n, long k, real alpha, real *a, long lda,
                   real *b, long ldb, real beta, real *c, long ldc) {
  gemm(state, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void THBlas_(gemv)(char trans, long m, long n, real alpha, real *a, long lda, real *x, long incx,
                   real beta, real *y, long incy) {
  gemv(state, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

void THBlas_(ger)(long m, long n, real alpha, real *x, long incx, real *y, long incy, real *a,
                  long lda) {
  THBlas_(gemm)('t', 'n', m, n, 1, alpha, x, incx, y, incy, 1, a, lda);
}

void THBlas_(axpy)(long n, real a, real *x, long incx, real *y, long incy) {
  THBlas_(gemm)('n', 'n', 1, std::max(n, 0L), 1, 1, &a, 1, x, incx, 1, y, incy);
}

real THBlas_(dot)(long n, real *x, long incx, real *y, long incy) {
  real sum = 0;
  THBlas_(gemm)('n', 't', 1, 1, std::max(n, 0L), 1, x, incx, y, incy, 0, &sum, 1);
  return sum;
}

void THBlas_(scal)(long n, real a, real *x, long incx) {
  for (long i = 0; i < n; ++i)
    x[i * incx] = static_cast<real>(a == 0 ? 0 : x[i * incx] * a);
}

void THBlas_(copy)(long n, real *x, long incx, real *y, long incy) {
  for (long i = 0; i < n; ++i)
    y[i * incy] = x[i * incx];
}

void THBlas_(swap)(long n, real *x, long incx, real *y, long incy) {
  for (long i = 0; i < n; ++i)
    std::swap(x[i * incx], y[i * incy]);
}
// NOLINTEND(misc-definitions-in-headers)
