// PyTorch's cuBLAS handle, on its stable ABI. Link with cublas.
#pragma once

#include "gpu.h"

#include <cublas_v2.h>

#define ATEN_CUBLAS_CHECK(CALL)                                                                    \
  do {                                                                                             \
    const cublasStatus_t aten_status = CALL;                                                       \
    STD_TORCH_CHECK(aten_status == CUBLAS_STATUS_SUCCESS, "cuBLAS status ", aten_status,           \
                    " from " #CALL);                                                               \
  } while (false)

namespace aten::cuda {

/// While one lives, a handle that is asked for keeps float products in full precision.
struct NoTF32Guard {
  NoTF32Guard() { ++alive(); }
  NoTF32Guard(const NoTF32Guard &) = delete;
  ~NoTF32Guard() { --alive(); }

  static int &alive() {
    static thread_local int count = 0;
    return count;
  }
};

/// On the current stream. PyTorch sets its mode anew each time that it gives the handle out.
inline cublasHandle_t blas_handle() {
  void *opaque = nullptr;
  TORCH_ERROR_CODE_CHECK(torch_get_current_cuda_blas_handle(&opaque));
  const auto handle = static_cast<cublasHandle_t>(opaque);
  if (NoTF32Guard::alive() > 0)
    ATEN_CUBLAS_CHECK(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  return handle;
}

} // namespace aten::cuda
