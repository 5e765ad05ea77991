// What extensions of 2018-2021 had from PyTorch without including THC, so that they still parse.
#pragma once

#include <ATen/ATen.h>
#include <c10/util/Logging.h>

#define AT_CHECK TORCH_CHECK
#define AT_WARN TORCH_WARN
#define AT_INDEX_ERROR(...) TORCH_CHECK_INDEX(false, __VA_ARGS__)

// Clang would skip the whole declaration after one of these.
#define CAFFE2_API TORCH_API
#define AT_CUDA_API TORCH_CUDA_CPP_API
#define TORCH_CUDA_API TORCH_CUDA_CPP_API
#define C10_NORETURN [[noreturn]]
#define C10_HOST_CONSTEXPR constexpr
#define C10_HOST_CONSTEXPR_VAR constexpr
#define C10_CPP14_HOST_CONSTEXPR constexpr
#define AT_CPP14_CONSTEXPR constexpr

#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) AT_DISPATCH_ALL_TYPES_AND(at::kHalf, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_HALF_AND_COMPLEX(...)                                            \
  AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(at::kHalf, __VA_ARGS__)

#define CHECK_EQ TORCH_CHECK_EQ
#define CHECK_NE TORCH_CHECK_NE
#define CHECK_LE TORCH_CHECK_LE
#define CHECK_LT TORCH_CHECK_LT
#define CHECK_GE TORCH_CHECK_GE
#define CHECK_GT TORCH_CHECK_GT
#define CHECK_NOTNULL TORCH_CHECK_NOTNULL
#define DCHECK_EQ TORCH_DCHECK_EQ
#define DCHECK_NE TORCH_DCHECK_NE
#define DCHECK_LE TORCH_DCHECK_LE
#define DCHECK_LT TORCH_DCHECK_LT
#define DCHECK_GE TORCH_DCHECK_GE
#define DCHECK_GT TORCH_DCHECK_GT

namespace detail {
inline at::ScalarType scalar_type(const at::DeprecatedTypeProperties &type) {
  return type.scalarType();
}
} // namespace detail

// Where that era's THC differs from the one under torch7/.
#define THC_REFERENCE_HALF at::Half
#ifndef TH_INDEX_BASE
#define TH_INDEX_BASE 0
#endif

struct THCState;
void *THCudaMalloc(THCState *state, size_t bytes);
at::Half THCudaBlas_Hdot(THCState *state, long n, at::Half *x, long incx, at::Half *y, long incy);
void THCudaBlas_Hgemm(THCState *state, char transa, char transb, long m, long n, long k,
                      at::Half alpha, at::Half *a, long lda, at::Half *b, long ldb, at::Half beta,
                      at::Half *c, long ldc);
void THCudaBlas_HgemmStridedBatched(THCState *state, char transa, char transb, long m, long n,
                                    long k, at::Half alpha, const at::Half *a, long lda,
                                    long strideA, const at::Half *b, long ldb, long strideB,
                                    at::Half beta, at::Half *c, long ldc, long strideC,
                                    long batches);

// A class cannot be given members from outside, so these finish `at::globalContext().`.
namespace thc_reference {
THCState *globalState();
}
#define getTHCState() hasCUDA() ? thc_reference::globalState() : nullptr
#define lazyInitCUDA() getTHCState()
