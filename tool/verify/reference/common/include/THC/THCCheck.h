// THC's linkage and status-checking macros. Each flavour's THCGeneral.h includes this.
#pragma once

#include "THGeneral.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#define THC_EXTERNC TH_EXTERNC
#define THC_API THC_EXTERNC
#define THC_CLASS

// NOLINTBEGIN(bugprone-reserved-identifier): these are THC's names.
THC_API void __THCudaCheck(cudaError_t status, const char *file, int line);
THC_API void __THCudaCheckWarn(cudaError_t status, const char *file, int line);
THC_API void __THCublasCheck(cublasStatus_t status, const char *file, int line);
THC_API void __THCusparseCheck(cusparseStatus_t status, const char *file, int line);
// NOLINTEND(bugprone-reserved-identifier)

#define THCudaCheck(status) __THCudaCheck(status, __FILE__, __LINE__)
#define THCudaCheckWarn(status) __THCudaCheckWarn(status, __FILE__, __LINE__)
#define THCublasCheck(status) __THCublasCheck(status, __FILE__, __LINE__)
#define THCusparseCheck(status) __THCusparseCheck(status, __FILE__, __LINE__)
#define THCAssertSameGPU(same)                                                                     \
  if (!(same))                                                                                     \
  THError("arguments are located on different GPUs")

#define MAX_CUTORCH_DIMS 25
// THC meant the number here, and printed the name of its macro.
#define CUTORCH_DIM_WARNING "tensor too large or too many (>25) dimensions"
