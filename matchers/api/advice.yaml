# What to write for a name that no rule ports. The first row that matches answers, so the narrower
# come first.
- old: "<*"
  advice: the includes that the ported code needs, such as <ATen/ATen.h>
- old: THCRandom_* THCGenerator THCRNGState
  advice: >
    at::cuda::detail::getDefaultCUDAGenerator() from <ATen/cuda/CUDAGeneratorImpl.h>, whose
    philox_cuda_state seeds curand in a kernel; the numbers will differ
- old: THRandom_* THGenerator*
  advice: >
    at::detail::getDefaultCPUGenerator() from <ATen/CPUGeneratorImpl.h>, or a tensor's uniform_ or
    normal_; the numbers will differ
- old: THC*reduceAll* THC*reduceDim* THC_transformReduce*
  advice: >
    a reduction of at::Tensor, such as sum or amax, or cub::DeviceReduce on the current stream for a
    functor of your own
- old: THC*sortKeyValueInplace
  advice: at::sort, and at::gather to bring the values into the keys' order
- old: THCCachingHostAllocator* THCudaHost*
  advice: at::empty with TensorOptions().pinned_memory(true)
- old: THCCachingAllocator* THCDeviceAllocator* THCudaMemGetInfo*
  advice: >
    the functions of c10::cuda::CUDACachingAllocator, from <c10/cuda/CUDACachingAllocator.h>
- old: THCStream* THCState_*Stream*
  advice: >
    c10::cuda::CUDAStream from <c10/cuda/CUDAStream.h>: getStreamFromPool makes one, and
    CUDAStreamGuard makes it current
- old: THCState_*Handle*
  advice: >
    at::cuda::getCurrentCUDABlasHandle() or getCurrentCUDASparseHandle(), from
    <ATen/cuda/CUDAContext.h>
- old: THCState_*Scratch*
  advice: at::empty for the scratch space, which the caching allocator makes cheap
- old: THCState_*PeerToPeer*
  advice: at::cuda::get_p2p_access from <ATen/cuda/PeerToPeerAccess.h>
- old: THCudaInit THCudaShutdown THCState_alloc THCState_free THCMagma_init
  advice: >
    nothing: PyTorch starts and stops CUDA itself
- old: THCState
  advice: >
    nothing in its place: PyTorch keeps no such state
- old: THCState_*
  advice: the query of at::cuda in <ATen/cuda/CUDAContext.h>, which needs no state
- old: TH*Lapack_* THC*Blas_?get* TH*Tensor_ges* TH*Tensor_potr* TH*Tensor_syev
  advice: the at::linalg_ function, such as linalg_solve, linalg_cholesky or linalg_svd
- old: TH*Blas_*
  advice: >
    at::addmm, at::addmv or at::dot, which are row-major, or cuBLAS on
    at::cuda::getCurrentCUDABlasHandle()
- old: THCDeviceTensor* THCDeviceSubTensor toDeviceTensor*
  advice: at::PackedTensorAccessor32, from a tensor's packed_accessor32<T, N>()
- old: TensorUtils THC*getTensorInfo*
  advice: >
    at::Tensor's methods, or at::cuda::detail::getTensorInfo from <ATen/cuda/detail/IndexUtils.cuh>
- old: TH_TENSOR_*
  advice: a loop over accessor<T, N>(), or over data_ptr<T>() of a contiguous tensor
- old: THCUNN_assert* THCUNN_check_* THCUNN_argCheck THNN_CHECK_* THNN_ARGCHECK
  advice: TORCH_CHECK, or one of the checks in <ATen/TensorUtils.h>
- old: THNN_*
  advice: the layer's function in ATen, such as at::conv2d
- old: TH*Half THC_*2half THC_half2* TH_*2half TH_half2* CUDA_HALF_*
  advice: at::Half, which is always there and converts to and from float
- old: TH*Storage*
  advice: an at::Tensor of one dimension, or at::IntArrayRef where it holds sizes
- old: TH*Tensor_free TH*Tensor_retain
  advice: >
    nothing: an at::Tensor counts its own references
- old: TH*Tensor_*
  advice: >
    at::Tensor's method or the at:: function of that name, minding the order of its arguments
- old: TH*Tensor
  advice: at::Tensor
- old: TH*Vector_*
  advice: the at::Tensor method of the same name, or a plain loop
- old: THAtomic*
  advice: std::atomic
- old: THAlloc* THRealloc THFree THMapAllocator*
  advice: std::vector, or at::empty for memory that a tensor will use
- old: TH*File*
  advice: the C++ library's streams, or torch.save in Python
- old: THSet*Threads THGetNum*
  advice: at::set_num_threads or at::get_num_threads, from <ATen/Parallel.h>
- old: THSet*Handler
  advice: a catch of c10::Error, which is what PyTorch's checks throw
- old: THLog* THExp* THInf THMin THMax TH_sigmoid* TH_rsqrt* THMath*
  advice: the formula with <cmath>, <algorithm> and <limits>
- old: THGenerate* THCGenerate* TH*_GENERIC_FILE TH*_REAL_IS_*
  advice: a template, with AT_DISPATCH_ALL_TYPES or one of its kin at the entry point
- old: "*"
  advice: its ATen equivalent
