// THC's face for the tensor of PyTorch's stable ABI.
#pragma once

#include "apply.cuh"
#include "detail/torch_tensor.h"

#include <torch/csrc/stable/tensor.h>

namespace tensoriter {

template <>
struct Adapter<torch::stable::Tensor> {
  template <class T>
  using element = T;

  template <class T>
  static detail::Layout layout(const torch::stable::Tensor &tensor) {
#ifdef TENSORITER_ON_HOST
    STD_TORCH_CHECK(tensor.is_cpu(), "tensoriter: expected a CPU tensor");
#else
    STD_TORCH_CHECK(tensor.is_cuda(), "tensoriter: expected a CUDA tensor");
#endif
    // mutable_data_ptr<T>() checks the dtype.
    return detail::torch_layout<T>(
        tensor, tensor.mutable_data_ptr<typename detail::AtenElement<T>::type>());
  }
};

} // namespace tensoriter
