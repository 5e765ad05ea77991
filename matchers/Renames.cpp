// The table of plain renames.
#include "matchers/core/Rename.h"

namespace thcm {
namespace {

constexpr StringRef Check = "c10/util/Exception.h", CudaCheck = "c10/cuda/CUDAException.h",
                    LibraryCheck = "ATen/cuda/Exceptions.h", Context = "ATen/cuda/CUDAContext.h",
                    Logging = "c10/util/Logging.h", CeilDiv = "ATen/ceil_div.h",
                    Cublas = "aten_compat/cuda_blas.h", CpuBlas = "aten_compat/cpu_blas.h",
                    Apply = "aten_compat/tensor_apply.h", Utility = "aten_compat/utility.h",
                    Tensor = "aten_compat/tensor.h", AllLanes = "0xffffffff,";
constexpr bool DropsState = true;

// clang-format off
constexpr Rename Table[] = {
    {"tensor/apply", "TH_TENSOR_APPLY", "ATEN_COMPAT_APPLY", Apply},
    {"tensor/apply", "TH_TENSOR_APPLY2", "ATEN_COMPAT_APPLY2", Apply},
    {"tensor/apply", "TH_TENSOR_APPLY3", "ATEN_COMPAT_APPLY3", Apply},
    {"tensor/apply", "TH_TENSOR_DIM_APPLY2", "ATEN_COMPAT_DIM_APPLY2", Apply},
    {"tensor/apply", "TH_TENSOR_DIM_APPLY3", "ATEN_COMPAT_DIM_APPLY3", Apply},
    {"tensor/apply", "TH_TENSOR_APPLY_hasFinished", "apply_finished"},
    {"tensor/apply", "TH_TENSOR_DIM_APPLY_hasFinished", "apply_finished"},
    {"tensor/apply", "TH_TENSOR_DIM_APPLY_counter", "apply_counter"},
    {"tensor/apply", "TH_TENSOR_DIM_APPLY_i", "apply_dim"},
    {"tensor/utility", "TH_API", ""},
    {"tensor/utility", "THC_API", ""},
    {"tensor/utility", "THAlloc", "aten_compat::allocate", Utility},
    {"tensor/utility", "THRealloc", "aten_compat::reallocate", Utility},
    {"tensor/utility", "THFree", "std::free", "cstdlib"},
    {"tensor/utility", "THMin", "aten_compat::min", Utility},
    {"tensor/utility", "THMax", "aten_compat::max", Utility},
    {"tensor/utility", "THInf", "DBL_MAX", "cfloat"},
    {"tensor/utility", "THLog1p", "std::log1p", "cmath"},
    {"tensor/utility", "TH_sigmoid", "aten_compat::sigmoid", Utility},
    {"tensor/utility", "THDescBuff", "aten_compat::SizeText", Tensor},
    {"tensor/utility", "THCDescBuff", "aten_compat::SizeText", Tensor},

    {"error/status", "THCudaCheck", "C10_CUDA_CHECK", CudaCheck},
    {"error/status", "THCudaCheckWarn", "C10_CUDA_CHECK_WARN", CudaCheck},
    {"error/status", "THCublasCheck", "TORCH_CUDABLAS_CHECK", LibraryCheck},
    {"error/status", "THCusparseCheck", "TORCH_CUDASPARSE_CHECK", LibraryCheck},

    {"state/stream", "THCState_getCurrentStream", "at::cuda::getCurrentCUDAStream", Context, DropsState},
    {"state/stream", "THCState_getCurrentStreamOnDevice", "at::cuda::getCurrentCUDAStream", Context, DropsState},
    {"state/resource", "THCState_getCurrentBlasHandle", "at::cuda::getCurrentCUDABlasHandle", Context, DropsState},
    {"state/resource", "THCState_getCurrentSparseHandle", "at::cuda::getCurrentCUDASparseHandle", Context, DropsState},
    {"state/resource", "THCState_getCurrentDeviceProperties", "at::cuda::getCurrentDeviceProperties", Context, DropsState},
    {"state/resource", "THCState_getDeviceProperties", "at::cuda::getDeviceProperties", Context, DropsState},
    {"state/resource", "THCState_getNumDevices", "at::cuda::getNumGPUs", Context, DropsState},

    {"blas/cuda", "THCudaBlas_dot", "aten_compat::cuda::dot<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Sdot", "aten_compat::cuda::dot<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Ddot", "aten_compat::cuda::dot<double>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Hdot", "aten_compat::cuda::dot<at::Half>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_gemv", "aten_compat::cuda::gemv<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Sgemv", "aten_compat::cuda::gemv<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Dgemv", "aten_compat::cuda::gemv<double>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_ger", "aten_compat::cuda::ger<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Sger", "aten_compat::cuda::ger<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Dger", "aten_compat::cuda::ger<double>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_gemm", "aten_compat::cuda::gemm<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Sgemm", "aten_compat::cuda::gemm<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Dgemm", "aten_compat::cuda::gemm<double>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_Hgemm", "aten_compat::cuda::gemm<at::Half>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_gemmBatched", "aten_compat::cuda::gemm_batched<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_SgemmBatched", "aten_compat::cuda::gemm_batched<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_DgemmBatched", "aten_compat::cuda::gemm_batched<double>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_SgemmStridedBatched", "aten_compat::cuda::gemm_strided_batched<float>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_DgemmStridedBatched", "aten_compat::cuda::gemm_strided_batched<double>", Cublas, DropsState},
    {"blas/cuda", "THCudaBlas_HgemmStridedBatched", "aten_compat::cuda::gemm_strided_batched<at::Half>", Cublas, DropsState},
    {"blas/cpu", "THFloatBlas_swap", "aten_compat::cpu::swap<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_swap", "aten_compat::cpu::swap<double>", CpuBlas},
    {"blas/cpu", "THFloatBlas_scal", "aten_compat::cpu::scal<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_scal", "aten_compat::cpu::scal<double>", CpuBlas},
    {"blas/cpu", "THFloatBlas_copy", "aten_compat::cpu::copy<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_copy", "aten_compat::cpu::copy<double>", CpuBlas},
    {"blas/cpu", "THFloatBlas_axpy", "aten_compat::cpu::axpy<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_axpy", "aten_compat::cpu::axpy<double>", CpuBlas},
    {"blas/cpu", "THFloatBlas_dot", "aten_compat::cpu::dot<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_dot", "aten_compat::cpu::dot<double>", CpuBlas},
    {"blas/cpu", "THFloatBlas_gemv", "aten_compat::cpu::gemv<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_gemv", "aten_compat::cpu::gemv<double>", CpuBlas},
    {"blas/cpu", "THFloatBlas_ger", "aten_compat::cpu::ger<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_ger", "aten_compat::cpu::ger<double>", CpuBlas},
    {"blas/cpu", "THFloatBlas_gemm", "aten_compat::cpu::gemm<float>", CpuBlas},
    {"blas/cpu", "THDoubleBlas_gemm", "aten_compat::cpu::gemm<double>", CpuBlas},

    {"device/ceil-div", "THCCeilDiv", "at::ceil_div", CeilDiv},
    {"device/ceil-div", "THCRoundUp", "at::round_up", CeilDiv},
    {"device/warp-sync", "__all", "__all_sync", "", false, AllLanes},
    {"device/warp-sync", "__any", "__any_sync", "", false, AllLanes},
    {"device/warp-sync", "__ballot", "__ballot_sync", "", false, AllLanes},
    {"device/warp-sync", "__shfl", "__shfl_sync", "", false, AllLanes},
    {"device/warp-sync", "__shfl_down", "__shfl_down_sync", "", false, AllLanes},
    {"device/warp-sync", "__shfl_up", "__shfl_up_sync", "", false, AllLanes},
    {"device/warp-sync", "__shfl_xor", "__shfl_xor_sync", "", false, AllLanes},

    {"aten/check", "AT_CHECK", "TORCH_CHECK"},
    {"aten/check", "AT_WARN", "TORCH_WARN"},
    {"aten/check", "AT_INDEX_ERROR", "TORCH_CHECK_INDEX", "", false, "false,"},
    {"aten/check", "CHECK_EQ", "TORCH_CHECK_EQ", Logging},
    {"aten/check", "CHECK_NE", "TORCH_CHECK_NE", Logging},
    {"aten/check", "CHECK_LE", "TORCH_CHECK_LE", Logging},
    {"aten/check", "CHECK_LT", "TORCH_CHECK_LT", Logging},
    {"aten/check", "CHECK_GE", "TORCH_CHECK_GE", Logging},
    {"aten/check", "CHECK_GT", "TORCH_CHECK_GT", Logging},
    {"aten/check", "CHECK_NOTNULL", "TORCH_CHECK_NOTNULL", Logging},
    {"aten/check", "DCHECK_EQ", "TORCH_DCHECK_EQ", Logging},
    {"aten/check", "DCHECK_NE", "TORCH_DCHECK_NE", Logging},
    {"aten/check", "DCHECK_LE", "TORCH_DCHECK_LE", Logging},
    {"aten/check", "DCHECK_LT", "TORCH_DCHECK_LT", Logging},
    {"aten/check", "DCHECK_GE", "TORCH_DCHECK_GE", Logging},
    {"aten/check", "DCHECK_GT", "TORCH_DCHECK_GT", Logging},
    {"aten/generator", "CUDAGenerator", "CUDAGeneratorImpl"},
    {"aten/generator", "CPUGenerator", "CPUGeneratorImpl"},
    {"aten/generator", "<ATen/CPUGenerator.h>", "<ATen/CPUGeneratorImpl.h>"},
    {"aten/generator", "<ATen/CUDAGenerator.h>", "<ATen/cuda/CUDAGeneratorImpl.h>"},
    {"aten/generator", "<ATen/CUDAGeneratorImpl.h>", "<ATen/cuda/CUDAGeneratorImpl.h>"},

    {"modernize/name", "AT_ASSERT", "TORCH_INTERNAL_ASSERT", Check},
    {"modernize/name", "AT_ASSERTM", "TORCH_CHECK", Check},
    {"modernize/name", "AT_ERROR", "TORCH_CHECK", Check, false, "false,"},
    {"modernize/name", "IntList", "IntArrayRef"},
};
// clang-format on

} // namespace

std::vector<Rename> renamesOf(StringRef rule) {
  std::vector<Rename> rows;
  llvm::copy_if(Table, std::back_inserter(rows),
                [&](const Rename &row) { return row.rule == rule; });
  return rows;
}

} // namespace thcm
