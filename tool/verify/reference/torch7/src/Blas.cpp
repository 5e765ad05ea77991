// THC's BLAS wrappers, in a program that has no cuBLAS.
#include "Blas.h"

#include <numeric>

using namespace thc_reference;

/// One of an array of pointers that lies on the device.
template <typename T>
static T *pointerAt(THCState *state, T **place) {
  T *pointer = nullptr;
  download(state, static_cast<void *>(&pointer), static_cast<void *>(place), sizeof(void *));
  return pointer;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE_BLAS(Letter, T)                                                                     \
  Sum<T> THCudaBlas_##Letter##dot(THCState *state, long n, T *x, long incx, T *y, long incy) {     \
    const auto left = read<T>(state, matrix(x, std::max(n, 0L), incx, 1, 1));                      \
    const auto right = read<T>(state, matrix(y, std::max(n, 0L), incy, 1, 1));                     \
    waits(state);                                                                                  \
    return rounded(std::inner_product(left.begin(), left.end(), right.begin(), Sum<T>()));         \
  }                                                                                                \
  void THCudaBlas_##Letter##gemmBatched(THCState *state, char transa, char transb, long m, long n, \
                                        long k, T alpha, const T *a[], long lda, const T *b[],     \
                                        long ldb, T beta, T *c[], long ldc, long batches) {        \
    for (long i = 0; i < batches; ++i)                                                             \
      gemm(state, transa, transb, m, n, k, alpha, pointerAt(state, a + i), lda,                    \
           pointerAt(state, b + i), ldb, beta, pointerAt(state, c + i), ldc);                      \
  }                                                                                                \
  void THCudaBlas_##Letter##gemmStridedBatched(                                                    \
      THCState *state, char transa, char transb, long m, long n, long k, T alpha, const T *a,      \
      long lda, long strideA, const T *b, long ldb, long strideB, T beta, T *c, long ldc,          \
      long strideC, long batches) {                                                                \
    for (long i = 0; i < batches; ++i)                                                             \
      gemm(state, transa, transb, m, n, k, alpha, a + i * strideA, lda, b + i * strideB, ldb,      \
           beta, c + i * strideC, ldc);                                                            \
  }                                                                                                \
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
