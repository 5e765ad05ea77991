// Column-major BLAS on host arrays, by ATen's operators on views of the same memory.
#pragma once

#include "transpose.h"

#include <ATen/ATen.h>

namespace aten_compat::cpu {
namespace detail {

template <typename T>
at::Tensor view(const T *data, at::IntArrayRef sizes, at::IntArrayRef strides) {
  return at::from_blob(const_cast<T *>(data), sizes, strides, at::dtype<T>());
}

template <typename T>
at::Tensor vector(const T *data, int64_t n, int64_t inc) {
  return view(data, {std::max<int64_t>(n, 0)}, {n > 1 ? inc : 1});
}

/// The rows x cols matrix that `trans` makes of the array.
template <typename T>
at::Tensor matrix(char trans, const T *data, int64_t rows, int64_t cols, int64_t ld) {
  if (is_transposed(trans))
    return matrix('n', data, cols, rows, ld).t();
  return view(data, {rows, cols}, {1, cols > 1 ? ld : std::max<int64_t>(rows, 1)});
}

} // namespace detail

template <typename T>
void swap(int64_t n, T *x, int64_t incx, T *y, int64_t incy) {
  for (int64_t i = 0; i < n; ++i)
    std::swap(x[i * incx], y[i * incy]);
}

template <typename T>
void scal(int64_t n, T a, T *x, int64_t incx) {
  for (int64_t i = 0; i < n; ++i)
    x[i * incx] = a == 0 ? 0 : x[i * incx] * a;
}

template <typename T>
void copy(int64_t n, const T *x, int64_t incx, T *y, int64_t incy) {
  detail::vector(y, n, incy).copy_(detail::vector(x, n, incx));
}

template <typename T>
void axpy(int64_t n, T a, const T *x, int64_t incx, T *y, int64_t incy) {
  detail::vector(y, n, incy).add_(detail::vector(x, n, incx), a);
}

template <typename T>
T dot(int64_t n, const T *x, int64_t incx, const T *y, int64_t incy) {
  return at::dot(detail::vector(x, n, incx), detail::vector(y, n, incy)).template item<T>();
}

template <typename T>
void gemv(char trans, int64_t m, int64_t n, T alpha, const T *a, int64_t lda, const T *x,
          int64_t incx, T beta, T *y, int64_t incy) {
  if (is_transposed(trans))
    std::swap(m, n);
  detail::vector(y, m, incy)
      .addmv_(detail::matrix(trans, a, m, n, lda), detail::vector(x, n, incx), beta, alpha);
}

template <typename T>
void ger(int64_t m, int64_t n, T alpha, const T *x, int64_t incx, const T *y, int64_t incy, T *a,
         int64_t lda) {
  detail::matrix('n', a, m, n, lda)
      .addr_(detail::vector(x, m, incx), detail::vector(y, n, incy), 1, alpha);
}

template <typename T>
void gemm(char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha, const T *a,
          int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc) {
  detail::matrix('n', c, m, n, ldc)
      .addmm_(detail::matrix(transa, a, m, k, lda), detail::matrix(transb, b, k, n, ldb), beta,
              alpha);
}

} // namespace aten_compat::cpu
