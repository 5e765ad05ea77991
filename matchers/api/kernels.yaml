# What THC's headers offered to kernels, and to the code that launches them.
- devices: cuda
  dtypes: Float
  returns: double
  rows:
    - rule: device/tensor
      headers: aten_compat/device_tensor.cuh
      given: 2d tensor
      rows:
        - {old: THCDeviceTensor, aten: aten_compat::DeviceTensor,
           example: "$O<float, 2> t = toDeviceTensor<float, 2>(state, $0); return t.upcastOuter<3>().getStride(0);"}
        - {old: toDeviceTensor, state: true, since: 2015, params: tensor, aten: aten_compat::to_device_tensor,
           example: "auto t = $O<float, 2>(state, $0); return t[1].data() - t.data() + 64 * t.getSize(1);"}
        - {old: DefaultPtrTraits RestrictPtrTraits, aten: at::$N,
           example: "return toDeviceTensor<float, 2, int, $O>(state, $0).numElements();"}

    - rule: device/helpers
      rows:
        - headers: aten_compat/tensor_info.cuh
          aten: aten_compat::$N
          given: 3d tensor, dim
          rows:
            - old: TensorInfo IndexToOffset
              example: >
                TensorInfo<float, unsigned> info = getTensorInfo<THCudaTensor, unsigned>(state, $0);
                info.collapseDims(); return IndexToOffset<float, unsigned, -1>::get($1 * 3, info);
            - {old: MAX_CUTORCH_DIMS=kMaxDims, example: return $O;}
            - {old: getApplyBlock=apply_block, example: return $O().x;}
            - {old: getApplyGrid=apply_grid, state: true, since: 2015, params: "long, any", given: step,
               example: "dim3 grid; return $O(state, 400 * $0, grid) + 2 * grid.x;"}
        - {old: reduceBlock, aten: aten_compat::reduce_block, headers: aten_compat/reduce_block.cuh,
           kernel: true, given: real,
           example: "__shared__ float all[32]; return $O(all, 32, float($0) / (1 + threadIdx.x), Plus(), 0.f);"}
        - {old: ThrustLTOp=less ThrustGTOp=greater, aten: thrust::$N, headers: thrust/functional.h,
           kernel: true, given: "real, real", example: "return $O<float>()($0, $1);"}
        - given: real
          rows:
            - {old: THC_float2half, aten: at::Half, headers: c10/util/Half.h, example: return THC_half2float($O($0));}
            - {old: THC_half2float, aten: static_cast<float>, example: return $O(THC_float2half($0));}
            - devices: cpu
              until: 2018-07
              example: THHalf half = TH_float2half($0); return TH_half2float(half);
              rows:
                - {old: TH_float2half THHalf, aten: at::Half, headers: c10/util/Half.h}
                - {old: TH_half2float, aten: static_cast<float>}

    - rule: device/ceil-div
      params: any, any
      given: size, step
      example: return $O(($T)$0, ($T)$1);
      rows:
        - {old: THCCeilDiv=ceil_div THCRoundUp=round_up, dtypes: Long, aten: at::$N, headers: ATen/ceil_div.h}
        # ATen's take only integers.
        - {old: THCCeilDiv, aten: ($0 + $1 - 1) / $1}
        - {old: THCRoundUp, aten: ($0 + $1 - 1) / $1 * $1}

    - rule: device/warp-sync
      aten: $N_sync(0xffffffff, $0*)
      caveat: other
      note: each lane that has not exited must reach this call
      kernel: true
      given: step
      rows:
        - {old: __all __any __ballot, example: return $O(threadIdx.x % $0 == 0);}
        - {old: __shfl __shfl_down __shfl_up __shfl_xor, example: "return $O(threadIdx.x * 3.f, $0);"}

    # An at::Tensor has no dtype in its type, so these name the element instead.
    - rule: device/tensor-utils
      state: true
      since: 2015
      params: tensor
      headers: ATen/core/Tensor.h
      rows:
        - {old: getTensorInfo, aten: "aten_compat::tensor_info", headers: aten_compat/tensor_info.cuh,
           given: 2d tensor, example: "return $O<THCudaTensor, unsigned>(state, $0).strides[1];"}
        - prefix: "TensorUtils::"
          rows:
            - state: false
              params: "..."
              example: return sizeof(typename $O);
              rows:
                - {old: DataType, aten: $T, headers: ""}
                - {old: AccDataType, aten: "at::acc_type<$T, true>", headers: ATen/AccumulateType.h}
            - {old: canUse32BitIndexMath, aten: aten_compat::can_use_32bit_index_math($0),
               headers: aten_compat/tensor_info.cuh}
            - {old: getData, aten: $0.data_ptr<$T>(), returns: reals}
            - {old: getDevice=gpu_of getDims=dims, aten: aten_compat::$N($0), headers: aten_compat/tensor.h}
            - {old: getNumElements=numel isContiguous=is_contiguous, aten: $0.$N()}
            - {old: getSize=size getStride=stride, params: "tensor, dim", aten: $0.$N($1)}
