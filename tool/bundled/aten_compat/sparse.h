// The CSR functions that CUDA 11 removed, with their old arguments, on cuSPARSE's generic API.
#pragma once

#include <cuda_runtime_api.h>
#include <cusparse.h>

#include <type_traits>

namespace aten_compat {
namespace detail {

template <typename T>
inline constexpr cudaDataType kSparseType = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;

/// Calls `run` with `bytes` of scratch space, which lives in the order of the handle's stream.
template <typename Run>
cusparseStatus_t with_scratch(cusparseHandle_t handle, size_t bytes, Run run) {
  cudaStream_t stream = nullptr;
  void *scratch = nullptr;
  if (const cusparseStatus_t status = cusparseGetStream(handle, &stream))
    return status;
  if (cudaMallocAsync(&scratch, bytes + 1, stream) != cudaSuccess)
    return CUSPARSE_STATUS_ALLOC_FAILED;
  const cusparseStatus_t status = run(scratch);
  cudaFreeAsync(scratch, stream);
  return status;
}

} // namespace detail

/// C = alpha * op(A) * op(B) + beta * C. A is m by k, and B and C are column-major.
template <typename T>
cusparseStatus_t csrmm2(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                        int m, int n, int k, int nnz, const T *alpha, cusparseMatDescr_t layout,
                        const T *values, const int *starts, const int *columns, const T *b, int ldb,
                        const T *beta, T *c, int ldc) {
  if (cusparseGetMatType(layout) != CUSPARSE_MATRIX_TYPE_GENERAL)
    return CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
  if (m == 0 || n == 0 || k == 0)
    return CUSPARSE_STATUS_SUCCESS;
  constexpr cudaDataType type = detail::kSparseType<T>;
  const bool is_a_plain = op_a == CUSPARSE_OPERATION_NON_TRANSPOSE;
  const bool is_b_plain = op_b == CUSPARSE_OPERATION_NON_TRANSPOSE;
  const int inner = is_a_plain ? k : m;
  cusparseConstSpMatDescr_t sparse = nullptr;
  cusparseConstDnMatDescr_t dense = nullptr;
  cusparseDnMatDescr_t result = nullptr;
  size_t bytes = 0;
  cusparseStatus_t status =
      cusparseCreateConstCsr(&sparse, m, k, nnz, starts, columns, values, CUSPARSE_INDEX_32I,
                             CUSPARSE_INDEX_32I, cusparseGetMatIndexBase(layout), type);
  if (!status)
    status = cusparseCreateConstDnMat(&dense, is_b_plain ? inner : n, is_b_plain ? n : inner, ldb,
                                      b, type, CUSPARSE_ORDER_COL);
  if (!status)
    status = cusparseCreateDnMat(&result, is_a_plain ? m : k, n, ldc, c, type, CUSPARSE_ORDER_COL);
  if (!status)
    status = cusparseSpMM_bufferSize(handle, op_a, op_b, alpha, sparse, dense, beta, result, type,
                                     CUSPARSE_SPMM_ALG_DEFAULT, &bytes);
  if (!status)
    status = detail::with_scratch(handle, bytes, [&](void *scratch) {
      return cusparseSpMM(handle, op_a, op_b, alpha, sparse, dense, beta, result, type,
                          CUSPARSE_SPMM_ALG_DEFAULT, scratch);
    });
  if (result)
    cusparseDestroyDnMat(result);
  if (dense)
    cusparseDestroyDnMat(dense);
  if (sparse)
    cusparseDestroySpMat(sparse);
  return status;
}

template <typename T>
cusparseStatus_t csrmm(cusparseHandle_t handle, cusparseOperation_t op_a, int m, int n, int k,
                       int nnz, const T *alpha, cusparseMatDescr_t layout, const T *values,
                       const int *starts, const int *columns, const T *b, int ldb, const T *beta,
                       T *c, int ldc) {
  return csrmm2(handle, op_a, CUSPARSE_OPERATION_NON_TRANSPOSE, m, n, k, nnz, alpha, layout, values,
                starts, columns, b, ldb, beta, c, ldc);
}

/// y = alpha * op(A) * x + beta * y. A is m by n.
template <typename T>
cusparseStatus_t csrmv(cusparseHandle_t handle, cusparseOperation_t op, int m, int n, int nnz,
                       const T *alpha, cusparseMatDescr_t layout, const T *values,
                       const int *starts, const int *columns, const T *x, const T *beta, T *y) {
  const bool is_plain = op == CUSPARSE_OPERATION_NON_TRANSPOSE;
  return csrmm(handle, op, m, 1, n, nnz, alpha, layout, values, starts, columns, x,
               is_plain ? n : m, beta, y, is_plain ? m : n);
}

template <typename T>
cusparseStatus_t csr2csc(cusparseHandle_t handle, int m, int n, int nnz, const T *values,
                         const int *starts, const int *columns, T *new_values, int *rows,
                         int *new_starts, cusparseAction_t action, cusparseIndexBase_t base) {
  size_t bytes = 0;
  const auto call = [&](auto function, auto last) {
    return function(handle, m, n, nnz, values, starts, columns, new_values, new_starts, rows,
                    detail::kSparseType<T>, action, base, CUSPARSE_CSR2CSC_ALG1, last);
  };
  if (const cusparseStatus_t status = call(cusparseCsr2cscEx2_bufferSize, &bytes))
    return status;
  return detail::with_scratch(handle, bytes,
                              [&](void *scratch) { return call(cusparseCsr2cscEx2, scratch); });
}

} // namespace aten_compat
