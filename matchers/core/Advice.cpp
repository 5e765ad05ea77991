#include "matchers/core/Advice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace thcm {
namespace {

using llvm::StringRef;

struct Advice {
  /// Globs, between spaces.
  StringRef names, replacement;
};

// The first row that matches answers, so the narrower come first.
// clang-format off
constexpr Advice Table[] = {
    {"<*", "the includes that the ported code needs, such as <ATen/ATen.h>"},
    {"THCRandom_* THCGenerator THCRNGState", "at::cuda::detail::getDefaultCUDAGenerator() from <ATen/cuda/CUDAGeneratorImpl.h>, whose philox_cuda_state seeds curand in a kernel; the numbers will differ"},
    {"THRandom_* THGenerator*", "at::detail::getDefaultCPUGenerator() from <ATen/CPUGeneratorImpl.h>, or a tensor's uniform_ or normal_; the numbers will differ"},
    {"THC*reduceAll* THC*reduceDim* THC_transformReduce*", "a reduction of at::Tensor, such as sum or amax, or cub::DeviceReduce on the current stream for a functor of your own"},
    {"THC*sortKeyValueInplace", "at::sort, and at::gather to bring the values into the keys' order"},
    {"THCCachingHostAllocator* THCudaHost*", "at::empty with TensorOptions().pinned_memory(true)"},
    {"THCCachingAllocator* THCDeviceAllocator* THCudaMemGetInfo*", "the functions of c10::cuda::CUDACachingAllocator, from <c10/cuda/CUDACachingAllocator.h>"},
    {"THCStream* THCState_*Stream*", "c10::cuda::CUDAStream from <c10/cuda/CUDAStream.h>: getStreamFromPool makes one, and CUDAStreamGuard makes it current"},
    {"THCState_*Handle*", "at::cuda::getCurrentCUDABlasHandle() or getCurrentCUDASparseHandle(), from <ATen/cuda/CUDAContext.h>"},
    {"THCState_*Scratch*", "at::empty for the scratch space, which the caching allocator makes cheap"},
    {"THCState_*PeerToPeer*", "at::cuda::get_p2p_access from <ATen/cuda/PeerToPeerAccess.h>"},
    {"THCudaInit THCudaShutdown THCState_alloc THCState_free THCMagma_init", "nothing: PyTorch starts and stops CUDA itself"},
    {"THCState", "nothing in its place: PyTorch keeps no such state"},
    {"THCState_*", "the query of at::cuda in <ATen/cuda/CUDAContext.h>, which needs no state"},
    {"TH*Lapack_* THC*Blas_?get* TH*Tensor_ges* TH*Tensor_potr* TH*Tensor_syev", "the at::linalg_ function, such as linalg_solve, linalg_cholesky or linalg_svd"},
    {"TH*Blas_*", "at::addmm, at::addmv or at::dot, which are row-major, or cuBLAS on at::cuda::getCurrentCUDABlasHandle()"},
    {"THCDeviceTensor* THCDeviceSubTensor toDeviceTensor*", "at::PackedTensorAccessor32, from a tensor's packed_accessor32<T, N>()"},
    {"TensorUtils THC*getTensorInfo*", "at::Tensor's methods, or at::cuda::detail::getTensorInfo from <ATen/cuda/detail/IndexUtils.cuh>"},
    {"TH_TENSOR_*", "a loop over accessor<T, N>(), or over data_ptr<T>() of a contiguous tensor"},
    {"THCUNN_assert* THCUNN_check_* THCUNN_argCheck THNN_CHECK_* THNN_ARGCHECK", "TORCH_CHECK, or one of the checks in <ATen/TensorUtils.h>"},
    {"THNN_*", "the layer's function in ATen, such as at::conv2d"},
    {"TH*Half THC_*2half THC_half2* TH_*2half TH_half2* CUDA_HALF_*", "at::Half, which is always there and converts to and from float"},
    {"TH*Storage*", "an at::Tensor of one dimension, or at::IntArrayRef where it holds sizes"},
    {"TH*Tensor_free TH*Tensor_retain", "nothing: an at::Tensor counts its own references"},
    {"TH*Tensor_*", "at::Tensor's method or the at:: function of that name, minding the order of its arguments"},
    {"TH*Tensor", "at::Tensor"},
    {"TH*Vector_*", "the at::Tensor method of the same name, or a plain loop"},
    {"THAtomic*", "std::atomic"},
    {"THAlloc* THRealloc THFree THMapAllocator*", "std::vector, or at::empty for memory that a tensor will use"},
    {"TH*File*", "the C++ library's streams, or torch.save in Python"},
    {"THSet*Threads THGetNum*", "at::set_num_threads or at::get_num_threads, from <ATen/Parallel.h>"},
    {"THSet*Handler", "a catch of c10::Error, which is what PyTorch's checks throw"},
    {"THLog* THExp* THInf THMin THMax TH_sigmoid* TH_rsqrt* THMath*", "the formula with <cmath>, <algorithm> and <limits>"},
    {"THGenerate* THCGenerate* TH*_GENERIC_FILE TH*_REAL_IS_*", "a template, with AT_DISPATCH_ALL_TYPES or one of its kin at the entry point"},
};
// clang-format on

} // namespace

StringRef adviceFor(StringRef name) {
  for (const Advice &advice : Table)
    for (StringRef glob : llvm::split(advice.names, ' '))
      if (llvm::cantFail(llvm::GlobPattern::create(glob)).match(name.ltrim('_')))
        return advice.replacement;
  return "its ATen equivalent";
}

} // namespace thcm
