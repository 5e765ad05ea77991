// Column-major BLAS on device arrays: cuBLAS on PyTorch's handle, and so on the current stream.
// ATen's own wrappers are not exported to extensions. Link with cublas.
#pragma once

#include "transpose.h"

#include <ATen/cuda/CUDAContext.h>

#include <algorithm>
#include <climits>
#include <type_traits>

namespace aten_compat::cuda {
namespace detail {

/// Half is summed in float.
template <typename T>
using Sum = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <typename T>
constexpr cudaDataType kType = std::is_same_v<T, double>  ? CUDA_R_64F
                               : std::is_same_v<T, float> ? CUDA_R_32F
                                                          : CUDA_R_16F;
template <typename T>
constexpr cublasComputeType_t kCompute =
    std::is_same_v<T, double> ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;

/// The float or the double version of a routine.
template <typename T, typename Single, typename Double>
auto pick(Single single, Double twice) {
  if constexpr (std::is_same_v<T, float>)
    return single;
  else
    return twice;
}

/// In full precision, whatever torch.backends.cuda.matmul.allow_tf32 says.
inline cublasHandle_t handle() {
  const at::NoTF32Guard exact;
  return at::cuda::getCurrentCUDABlasHandle();
}

inline int narrow(int64_t value) {
  TORCH_CHECK(value >= INT_MIN && value <= INT_MAX, "cuBLAS takes 32-bit sizes, but got ", value);
  return static_cast<int>(value);
}

inline cublasOperation_t op(char trans) { return is_transposed(trans) ? CUBLAS_OP_T : CUBLAS_OP_N; }

/// The leading dimension of the array that `trans` makes a rows x cols matrix of. With one column
/// it is never used, and a tensor's stride there can be anything, but cuBLAS still checks it.
inline int leading(char trans, int64_t rows, int64_t cols, int64_t ld) {
  if (is_transposed(trans))
    std::swap(rows, cols);
  return narrow(cols > 1 ? ld : std::max<int64_t>(rows, 1));
}

} // namespace detail

template <typename T>
T dot(int64_t n, const T *x, int64_t incx, const T *y, int64_t incy) {
  using namespace detail;
  T result{};
  TORCH_CUDABLAS_CHECK(cublasDotEx(handle(), narrow(n), x, kType<T>, n > 1 ? narrow(incx) : 1, y,
                                   kType<T>, n > 1 ? narrow(incy) : 1, &result, kType<T>,
                                   kType<Sum<T>>));
  return result;
}

template <typename T>
void gemv(char trans, int64_t m, int64_t n, T alpha, const T *a, int64_t lda, const T *x,
          int64_t incx, T beta, T *y, int64_t incy) {
  using namespace detail;
  TORCH_CUDABLAS_CHECK(pick<T>(cublasSgemv, cublasDgemv)(handle(), op(trans), narrow(m), narrow(n),
                                                         &alpha, a, leading('n', m, n, lda), x,
                                                         narrow(incx), &beta, y, narrow(incy)));
}

template <typename T>
void ger(int64_t m, int64_t n, T alpha, const T *x, int64_t incx, const T *y, int64_t incy, T *a,
         int64_t lda) {
  using namespace detail;
  TORCH_CUDABLAS_CHECK(pick<T>(cublasSger, cublasDger)(handle(), narrow(m), narrow(n), &alpha, x,
                                                       narrow(incx), y, narrow(incy), a,
                                                       leading('n', m, n, lda)));
}

template <typename T>
void gemm(char transa, char transb, int64_t m, int64_t n, int64_t k, detail::Sum<T> alpha,
          const T *a, int64_t lda, const T *b, int64_t ldb, detail::Sum<T> beta, T *c,
          int64_t ldc) {
  using namespace detail;
  TORCH_CUDABLAS_CHECK(cublasGemmEx(handle(), op(transa), op(transb), narrow(m), narrow(n),
                                    narrow(k), &alpha, a, kType<T>, leading(transa, m, k, lda), b,
                                    kType<T>, leading(transb, k, n, ldb), &beta, c, kType<T>,
                                    leading('n', m, n, ldc), kCompute<T>, CUBLAS_GEMM_DEFAULT));
}

/// `a`, `b` and `c` are device arrays of pointers.
template <typename T>
void gemm_batched(char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha,
                  const T *const *a, int64_t lda, const T *const *b, int64_t ldb, T beta,
                  T *const *c, int64_t ldc, int64_t batches) {
  using namespace detail;
  TORCH_CUDABLAS_CHECK(pick<T>(cublasSgemmBatched, cublasDgemmBatched)(
      handle(), op(transa), op(transb), narrow(m), narrow(n), narrow(k), &alpha, a,
      leading(transa, m, k, lda), b, leading(transb, k, n, ldb), &beta, c, leading('n', m, n, ldc),
      narrow(batches)));
}

template <typename T>
void gemm_strided_batched(char transa, char transb, int64_t m, int64_t n, int64_t k,
                          detail::Sum<T> alpha, const T *a, int64_t lda, int64_t stridea,
                          const T *b, int64_t ldb, int64_t strideb, detail::Sum<T> beta, T *c,
                          int64_t ldc, int64_t stridec, int64_t batches) {
  using namespace detail;
  TORCH_CUDABLAS_CHECK(cublasGemmStridedBatchedEx(
      handle(), op(transa), op(transb), narrow(m), narrow(n), narrow(k), &alpha, a, kType<T>,
      leading(transa, m, k, lda), stridea, b, kType<T>, leading(transb, k, n, ldb), strideb, &beta,
      c, kType<T>, leading('n', m, n, ldc), stridec, narrow(batches), kCompute<T>,
      CUBLAS_GEMM_DEFAULT));
}

} // namespace aten_compat::cuda
