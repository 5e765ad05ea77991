# Names that only change their spelling, or little more.
- rule: tensor/apply
  devices: cpu
  dtypes: Float
  until: 2018-07
  headers: aten_compat/tensor_apply.h
  rows:
    - {old: TH_TENSOR_APPLY, aten: ATEN_COMPAT_APPLY, given: tensor,
       example: "int i = 0; $O(float, $0, *$0_data = i++;)"}
    - {old: TH_TENSOR_APPLY2, aten: ATEN_COMPAT_APPLY2, given: "tensor, tensor",
       example: "$O(float, $0, float, $1, *$0_data -= *$1_data;)"}
    - {old: TH_TENSOR_APPLY3, aten: ATEN_COMPAT_APPLY3, given: "tensor, tensor, tensor",
       example: "$O(float, $0, float, $1, float, $2, *$0_data = *$1_data - *$2_data;)"}
    - {old: TH_TENSOR_DIM_APPLY2, aten: ATEN_COMPAT_DIM_APPLY2, given: "alike tensor, tensor, dim",
       example: "int i = 0; $O(float, $0, float, $1, $2, *$0_data = $1_data[($1_size - 1) * $1_stride] + i++;)"}
    - {old: TH_TENSOR_DIM_APPLY3, aten: ATEN_COMPAT_DIM_APPLY3, given: "alike tensor, tensor, tensor, dim",
       example: "$O(float, $0, float, $1, float, $2, $3, *$0_data = *$1_data - $2_size;)"}
    - headers: ""
      given: alike tensor, tensor, dim
      rows:
        - {old: TH_TENSOR_APPLY_hasFinished, aten: apply_finished,
           example: "TH_TENSOR_APPLY(float, $0, *$0_data = 9; $O = 1; break;)"}
        - {old: TH_TENSOR_DIM_APPLY_hasFinished, aten: apply_finished,
           example: "TH_TENSOR_DIM_APPLY2(float, $0, float, $1, $2, *$0_data = 9; $O = 1; break;)"}
        - {old: TH_TENSOR_DIM_APPLY_counter, aten: apply_counter,
           example: "TH_TENSOR_DIM_APPLY2(float, $0, float, $1, $2, if (*$1_data > 2) { THFree($O); return; } *$0_data = 9;)"}
        - {old: TH_TENSOR_DIM_APPLY_i, aten: apply_dim,
           example: "TH_TENSOR_DIM_APPLY2(float, $0, float, $1, $2, for ($O = 0; $O < 2; ++$O) *$0_data += 1;)"}

- rule: tensor/utility
  dtypes: Double
  devices: cpu
  returns: double
  headers: aten_compat/utility.h
  rows:
    - {old: TH_API THC_API, aten: "", headers: "", unrun: it is only removed}
    - {old: THAlloc=allocate, aten: aten_compat::allocate, given: size,
       example: "void *block = $O($0); int has = block != NULL; THFree(block); return has;"}
    - {old: THRealloc, aten: aten_compat::reallocate, given: step,
       example: "char *block = (char *)THAlloc(1); *block = 7; return *(char *)$O(block, $0);"}
    - {old: THFree, aten: std::free, headers: cstdlib, example: $O(THAlloc(1)); $O(NULL); return 0;}
    - {old: THMin=MIN THMax=MAX, aten: ATEN_COMPAT_$N, headers: aten_compat/min_max.h, given: "real, real",
       example: "double chosen = $O(++$0, $1); return chosen + 16 * $0;"}
    - {old: THLog1p, params: double, aten: std::log1p(static_cast<double>($0)), headers: cmath}
    - {old: TH_sigmoid, aten: aten_compat::sigmoid, given: real, example: return $O($0);}
    - {old: THInf, aten: std::numeric_limits<$T>::max(), headers: limits, dtypes: all, example: return -$O;}
    - headers: aten_compat/tensor.h
      aten: aten_compat::SizeText
      example: $O text; return sizeof text.str;
      rows: [{old: THDescBuff}, {old: THCDescBuff, devices: cuda}]

# PyTorch's own TH always counted from 0, but until 0.4.0 its headers told an extension 1.
- rule: device/index-base
  old: TH_INDEX_BASE
  dtypes: Long
  returns: long
  example: return $O;
  forms:
    - {until: 2018-06, aten: aten_compat::kIndexBase, headers: aten_compat/index_base.h}
    - {since: 2018-07, aten: "0"}

- devices: cuda
  dtypes: Float
  returns: long
  rows:
    - rule: error/status
      given: bool
      rows:
        - {old: THCudaCheck, aten: C10_CUDA_CHECK, headers: c10/cuda/CUDAException.h,
           example: "return raises([&] { $O($0 ? cudaErrorInvalidValue : cudaSuccess); });"}
        - {old: THCudaCheckWarn, aten: C10_CUDA_CHECK_WARN, headers: c10/cuda/CUDAException.h,
           example: "return raises([&] { $O($0 ? cudaErrorInvalidValue : cudaSuccess); });"}
        - {old: THCublasCheck, aten: TORCH_CUDABLAS_CHECK, headers: ATen/cuda/Exceptions.h,
           example: "return raises([&] { $O($0 ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS); });"}
        - {old: THCusparseCheck, aten: TORCH_CUDASPARSE_CHECK, headers: ATen/cuda/Exceptions.h,
           example: "return raises([&] { $O($0 ? CUSPARSE_STATUS_INVALID_VALUE : CUSPARSE_STATUS_SUCCESS); });"}

    - prefix: THCState_
      state: true
      since: 2015
      headers: ATen/cuda/CUDAContext.h
      params: ""
      rows:
        - rule: state/stream
          aten: at::cuda::getCurrentCUDAStream
          rows:
            - {old: getCurrentStream, example: return cudaStreamSynchronize($O(state));}
            - {old: getCurrentStreamOnDevice, params: int, example: "return cudaStreamSynchronize($O(state, 0));"}
        - rule: state/resource
          rows:
            - {old: getCurrentBlasHandle, aten: at::cuda::getCurrentCUDABlasHandle, libraries: cublas,
               caveat: other, note: it follows PyTorch's TF32 setting, unrun: the reference THC has no cuBLAS}
            - {old: getCurrentSparseHandle, aten: at::cuda::getCurrentCUDASparseHandle,
               unrun: the reference THC has no cuSPARSE}
            - {old: getCurrentDeviceProperties, aten: at::cuda::$N, example: return $O(state)->multiProcessorCount;}
            - {old: getDeviceProperties, params: int, aten: at::cuda::$N, example: "return $O(state, 0)->major;"}
            - {old: getNumDevices, aten: at::cuda::getNumGPUs, example: return $O(state) > 0;}

    - {rule: device/random, old: THCRandom_generatorStates, state: true, since: 2015, params: "",
       aten: aten_compat::mtgp32_states, headers: aten_compat/mtgp32.cuh, caveat: random,
       note: "the numbers differ from THC's, and seeding the states after other random work waits for the stream",
       unrun: no two generators give the same numbers}

- dtypes: Long
  devices: cpu
  since: 2018-08
  returns: bool
  given: bool
  rows:
    - rule: aten/check
      rows:
        - {old: AT_CHECK, aten: TORCH_CHECK, example: "return raises([&] { $O($0, \"no \", 1); });"}
        - {old: AT_WARN, aten: TORCH_WARN, example: "return raises([&] { $O(\"mind \", $0); });"}
        - {old: AT_INDEX_ERROR, aten: "TORCH_CHECK_INDEX(false, $0*)", since: 2019,
           unrun: "no oracle is as late as PyTorch 1.1, which brought it"}
        - aten: TORCH_$N
          headers: c10/util/Logging.h
          caveat: other
          note: it raises an exception where the old macro aborted
          rows:
            - {old: CHECK_EQ CHECK_NE CHECK_LE CHECK_LT CHECK_GE CHECK_GT DCHECK_EQ DCHECK_NE DCHECK_LE
                 DCHECK_LT DCHECK_GE DCHECK_GT, given: "dim, dim", example: "$O($0, $1); return 1;"}
            - {old: CHECK_NOTNULL, example: "return *$O(&$0);"}
    - rule: aten/generator
      since: 2019
      unrun: it is the same class or header under a new name, and no oracle is as late
      rows:
        - {old: CUDAGenerator CPUGenerator, aten: $NImpl}
        - {old: <ATen/CPUGenerator.h>, aten: <ATen/CPUGeneratorImpl.h>}
        - {old: <ATen/CUDAGenerator.h> <ATen/CUDAGeneratorImpl.h>, aten: <ATen/cuda/CUDAGeneratorImpl.h>}
    - rule: modernize/name
      headers: c10/util/Exception.h
      rows:
        - {old: AT_ASSERT, aten: TORCH_INTERNAL_ASSERT, example: "return raises([&] { $O($0); });"}
        - {old: AT_ASSERTM, aten: TORCH_CHECK, example: "return raises([&] { $O($0, \"no\"); });"}
        - {old: AT_ERROR, aten: "TORCH_CHECK(false, $0*)", example: "return raises([&] { if ($0) $O(\"no\"); });"}
        - {old: IntList, aten: IntArrayRef, headers: "", returns: long,
           example: "int64_t sizes[] = {2, $0}; return at::$O(sizes).back();"}
