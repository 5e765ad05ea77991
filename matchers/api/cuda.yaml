# What CUDA has renamed or removed since version 10. scripts/removals.py lists those names.
- rule: cuda/renamed
  rows:
    - unrun: it is the same header in another folder, or one that this now includes
      rows:
        - aten: <nvtx3/$N.h>
          old: <nvToolsExt.h>=nvToolsExt <nvToolsExtCuda.h>=nvToolsExtCuda <nvToolsExtSync.h>=nvToolsExtSync
            <nvToolsExtCudaRt.h>=nvToolsExtCudaRt <nvToolsExtOpenCL.h>=nvToolsExtOpenCL
          caveat: other
          note: it needs no library now, so the build must not link nvToolsExt
        - aten: <cuda_runtime.h>
          old: <cuda_surface_types.h> <cuda_texture_types.h> <surface_functions.h>
            <texture_fetch_functions.h>
        - aten: <thrust/iterator/$N_iterator.h>
          old: <cub/iterator/constant_input_iterator.cuh>=constant
            <cub/iterator/counting_input_iterator.cuh>=counting
            <cub/iterator/discard_output_iterator.cuh>=discard

    - unrun: no oracle has an old CUDA; fixtures/native checks it against PyTorch
      rows:
        - {prefix: cudaThread, old: Synchronize GetLimit SetLimit GetCacheConfig SetCacheConfig Exit=Reset,
           aten: cudaDevice$N}
        - {old: "cudaPointerAttributes::memoryType", aten: type, caveat: other,
           note: "managed memory, and memory that CUDA does not know, now have types of their own"}
        - prefix: "cudaDeviceProp::"
          old: clockRate=ClockRate computeMode=ComputeMode deviceOverlap=GpuOverlap
            kernelExecTimeoutEnabled=KernelExecTimeout maxTexture1DLinear=MaxTexture1DLinearWidth
            memoryClockRate=MemoryClockRate singleToDoublePrecisionPerfRatio=SingleToDoublePrecisionPerfRatio
          params: any
          aten: aten_compat::device_attribute($0, cudaDevAttr$N)
          headers: aten_compat/device_attribute.h
        - {prefix: "::", old: int_as_float float_as_int uint_as_float float_as_uint mul24 umul24 saturate=saturatef,
           aten: __$N}
        # cuFFT no longer returns these, and has given their numbers to no other error.
        - {prefix: CUFFT_, old: INCOMPLETE_PARAMETER_LIST=0xA PARSE_ERROR=0xC LICENSE_ERROR=0xF,
           aten: cufftResult($N)}
        - {old: CUSPARSE_MV_ALG_DEFAULT, aten: CUSPARSE_SPMV_ALG_DEFAULT}
        - {old: CUSPARSE_MM_ALG_DEFAULT, aten: CUSPARSE_SPMM_ALG_DEFAULT}
        - {old: CUSPARSE_CSR2CSC_ALG2, aten: CUSPARSE_CSR2CSC_ALG1}
        - headers: aten_compat/sparse.h
          rows:
            - old: csrmm csrmm2 csrmv
              caveat: other
              note: it may round in another way, and takes only a general matrix
              forms:
                - {prefix: cusparseS, aten: "aten_compat::$N<float>"}
                - {prefix: cusparseD, aten: "aten_compat::$N<double>"}
            - {old: cusparseScsr2csc=float cusparseDcsr2csc=double, aten: "aten_compat::csr2csc<$N>"}
        - {prefix: "thrust::", old: unary_function binary_function identity, aten: "aten_compat::$N",
           headers: aten_compat/functional.h}
        - prefix: "cub::"
          rows:
            - {old: Sum=plus Equality=equal_to Inequality=not_equal_to Difference=minus Division=divides,
               aten: "::cuda::std::$N<>", headers: cuda/std/functional}
            - {old: Max=maximum Min=minimum, aten: "::cuda::$N<>", headers: cuda/functional, caveat: nan,
               note: it passes over a NaN in either operand}
            - {old: ConstantInputIterator=constant CountingInputIterator=counting,
               aten: "thrust::$N_iterator", headers: thrust/iterator/$N_iterator.h}
            - {old: CTA_SYNC, aten: __syncthreads}
            - {old: CTA_SYNC_AND=and CTA_SYNC_OR=or, aten: __syncthreads_$N}
            - {old: WARP_SYNC, aten: __syncwarp}
            - {old: WARP_ALL=all WARP_ANY=any WARP_BALLOT=ballot, params: "any, any", aten: "__$N_sync($1, $0)"}
            - {old: LaneId=laneid WarpId=warpid LaneMaskGe=lanemask_ge LaneMaskGt=lanemask_gt
                 LaneMaskLe=lanemask_le LaneMaskLt=lanemask_lt,
               aten: "::cuda::ptx::get_sreg_$N", headers: cuda/ptx}

- old: cudaBindTexture* cudaUnbindTexture cudaGetTexture* textureReference texture
  advice: a texture object from cudaCreateTextureObject, passed to the kernel
- old: cudaBindSurface* cudaGetSurfaceReference surfaceReference surface
  advice: a surface object from cudaCreateSurfaceObject, passed to the kernel
- old: cudaConfigureCall cudaSetupArgument cudaLaunch
  advice: cudaLaunchKernel, which takes the grid and the arguments at once
- old: cuda*MultiDevice* cudaCGScopeMultiGrid cudaDeviceProp::cooperativeMultiDeviceLaunch
  advice: cudaLaunchCooperativeKernel on each device
- old: cudaProfilerInitialize cudaCSV cudaKeyValuePair cudaSetDoubleFor* cufftSetCompatibilityMode
  advice: >
    nothing: it has had no effect on any GPU that CUDA supports
- old: cudaDevAttrMaxTimelineSemaphoreInteropSupported
  advice: cudaDevAttrTimelineSemaphoreInteropSupported
- old: cusparse*[hH]yb*
  advice: the CSR format, with cusparseSpMV or cusparseSpSV
- old: cusparse*[cC]srs[vm]* cusparse*SolveAnalysisInfo cusparseGetLevelInfo
  advice: cusparseSpSV or cusparseSpSM
- old: cusparse*[cC]srgemm*
  advice: cusparseSpGEMM
- old: cusparse*[cC]srm[mv]* cusparse?gemmi
  advice: cusparseSpMM or cusparseSpMV
- old: cusparse*dense2* cusparse*2dense
  advice: cusparseDenseToSparse_convert or cusparseSparseToDense
- old: cusparse?gtsv* cusparse*csrgeam* cusparse*[cC]sri[cl]*
  advice: the function with a 2 in its name, such as cusparseSgtsv2, which takes a buffer
- old: cusparse* CUSPARSE_*
  advice: cuSPARSE's generic API, such as cusparseGather, cusparseAxpby or cusparseCsr2cscEx2
- old: cublas?bdmm cublas?etBackdoor* cufftDebug cufft*CS cufft*Guru64 cufft_*_wisdom
  advice: a documented function of the library, which this never was
- old: "<cub/iterator/transform*> cub::TransformInputIterator cub::DiscardOutputIterator"
  advice: thrust::transform_iterator<Op, Iterator, Value>, or thrust::discard_iterator
- old: "<cub/grid/*> cub::GridBarrier*"
  advice: cooperative_groups::this_grid().sync(), in a cooperative launch
- old: <cub/device/device_spmv.cuh>
  advice: cusparseSpMV
- old: <cub/iterator/tex_ref*>
  advice: cub::TexObjInputIterator
- old: "<cub/util_*> CUB_* cub::[A-Z][A-Z]* cub::ThreadTrap"
  advice: plain C++ or CUDA's own intrinsic, such as cuda::std::max, cuda::ceil_div or __shfl_sync
- old: "<thrust/*future.h> <thrust/event.h> <thrust/async/*> thrust::async::*"
  advice: the plain algorithm, with thrust::cuda::par_nosync.on(stream)
- old: "<thrust/limits.h> <thrust/optional.h> thrust::optional thrust::numeric_limits"
  advice: its counterpart in cuda::std, from <cuda/std/limits> or <cuda/std/optional>
- old: "<thrust/system/cuda/experimental/pinned_allocator.h> thrust::*pinned_allocator"
  advice: thrust::universal_host_pinned_allocator, from <thrust/universal_allocator.h>
- old: "thrust::*_negate thrust::*_traits thrust::not1 thrust::not2 thrust::not_fun_t"
  advice: thrust::not_fn, or a lambda
