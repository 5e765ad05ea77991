// PyTorch has kept only CUDA_tensor_apply2. This adds the other three to its header.
#pragma once

#include_next <ATen/cuda/CUDAApplyUtils.cuh>

#include <ATen/core/Tensor.h>
#include <THC/THCAtomics.cuh>

namespace at::cuda {

template <typename A, int Step = 1, typename Op>
bool CUDA_tensor_apply1(const Tensor &a, Op op, TensorArgType aType = TensorArgType::ReadWrite);

template <typename A, typename B, typename C, int Step = 1, typename Op>
bool CUDA_tensor_apply3(const Tensor &a, const Tensor &b, const Tensor &c, Op op,
                        TensorArgType aType = TensorArgType::ReadWrite,
                        TensorArgType bType = TensorArgType::ReadOnly,
                        TensorArgType cType = TensorArgType::ReadOnly);

template <typename A, typename B, typename C, typename D, int Step = 1, typename Op>
bool CUDA_tensor_apply4(const Tensor &a, const Tensor &b, const Tensor &c, const Tensor &d, Op op,
                        TensorArgType aType = TensorArgType::ReadWrite,
                        TensorArgType bType = TensorArgType::ReadOnly,
                        TensorArgType cType = TensorArgType::ReadOnly,
                        TensorArgType dType = TensorArgType::ReadOnly);

} // namespace at::cuda
