// THC's face for at::Tensor and at::TensorBase. It leaves their headers to the caller, since those
// take longer to compile than all of the runtime.
#pragma once

#include "apply.cuh"
#include "detail/torch_tensor.h"

#include <c10/util/BFloat16.h>
#include <c10/util/Exception.h>
#include <c10/util/Half.h>

namespace tensoriter {

template <class Tensor>
struct Adapter<Tensor, std::void_t<decltype(std::declval<Tensor>().unsafeGetTensorImpl())>> {
  template <class T>
  using element = T;

  template <class T>
  static detail::Layout layout(const Tensor &tensor) {
#ifdef TENSORITER_ON_HOST
    TORCH_CHECK(tensor.device().is_cpu(), "tensoriter: expected a CPU tensor, but got one on ",
                tensor.device());
#else
    TORCH_CHECK(tensor.is_cuda(), "tensoriter: expected a CUDA tensor, but got one on ",
                tensor.device());
#endif
    // data_ptr<T>() checks the dtype.
    return detail::torch_layout<T>(
        tensor, tensor.template data_ptr<typename detail::AtenElement<T>::type>());
  }
};

} // namespace tensoriter
