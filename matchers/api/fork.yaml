# What THC's names become in an operator that moves to ATen, inside a PyTorch fork of 2019.
- rule: cwrap/operator
  unrun: it needs a fork of PyTorch. verify compares each ported operator with the old one there
  rows:
    - {old: THCTensor_(resizeAs), params: "tensor, tensor", fork: "resize_like($0, $1)"}
    - {old: THCTensor_(set), params: "tensor, tensor", fork: "share_storage($0, $1)"}
    - {old: THCTensor_(nElement) THCTensor_nElement, params: tensor, fork: $0.numel()}
    - {old: THCTensor_(isSameSizeAs), params: "tensor, tensor", fork: $0.sizes().equals($1.sizes())}
    - {old: THCTensor_(checkGPU), params: "int, tensor, ...", fork: on_current_device($1*)}
    - {old: THCUNN_check_nElement, params: "tensor, tensor", fork: "check_same_numel($0, $1)"}
    - {old: THCUNN_check_shape, params: "tensor, tensor", fork: "check_same_sizes($0, $1)"}
    - {old: THAssert, params: any, fork: AT_ASSERT($0)}
    - {old: THError, params: message, fork: AT_ERROR($0)}
    - {old: THCudaCheck, params: any, fork: AT_CUDA_CHECK($0)}

    - {old: CUTORCH_DIM_WARNING, fork: '"tensor too large or too many (>25) dimensions"'}
    - {old: accreal, fork: accreal_t<scalar_t>}
    - {old: THHalf, fork: "at::Half"}

    # Until PyTorch 1.2 the check had another name.
    - old: THCAssertSameGPU
      params: any
      forms:
        - {until: 2019-04, fork: 'AT_CHECK($0, "arguments are located on different GPUs")'}
        - {since: 2019-05, fork: 'TORCH_CHECK($0, "arguments are located on different GPUs")'}
    - old: THCUNN_assertSameGPU
      params: int, tensor, ...
      forms:
        - {until: 2019-04, fork: 'AT_CHECK(on_current_device($1*), "arguments are located on different GPUs")'}
        - {since: 2019-05, fork: 'TORCH_CHECK(on_current_device($1*), "arguments are located on different GPUs")'}
    - old: THAssertMsg
      params: any, message
      forms:
        - {until: 2019-04, fork: "AT_CHECK($0, $1)"}
        - {since: 2019-05, fork: "TORCH_CHECK($0, $1)"}
    - old: THArgCheck
      params: any, any, message
      forms:
        - {until: 2019-04, fork: "AT_CHECK($0, $2)"}
        - {since: 2019-05, fork: "TORCH_CHECK($0, $2)"}
