// THC's face for at::Tensor and at::TensorBase. It leaves their headers to the caller, since those
// take longer to compile than all of the runtime.
#pragma once

#include "apply.cuh"

#include <c10/util/BFloat16.h>
#include <c10/util/Exception.h>
#include <c10/util/Half.h>

struct __half;        // NOLINT(bugprone-reserved-identifier): CUDA's name
struct __nv_bfloat16; // NOLINT(bugprone-reserved-identifier)

namespace tensoriter {
namespace detail {

/// ATen's name for an element type that legacy code spells otherwise.
template <class T>
struct AtenElement {
  using type = T;
};
template <>
struct AtenElement<char> {
  using type = int8_t;
};
template <>
struct AtenElement<long long> {
  using type = int64_t;
};
template <>
struct AtenElement<__half> {
  using type = c10::Half;
};
template <>
struct AtenElement<__nv_bfloat16> {
  using type = c10::BFloat16;
};

} // namespace detail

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
    void *data = tensor.template data_ptr<typename detail::AtenElement<T>::type>();
    detail::Layout layout{static_cast<char *>(data), sizeof(T)};
    for (int64_t d = tensor.dim() - 1; d >= 0; --d)
      layout.push(tensor.size(d), tensor.stride(d) * int64_t{sizeof(T)});
    return layout;
  }
};

} // namespace tensoriter
