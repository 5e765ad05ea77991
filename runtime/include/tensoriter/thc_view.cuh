// A view of a THC tensor. Include it after THC's own headers.
#pragma once

#include "thc.cuh"
#include "view.h"

namespace tensoriter {

/// T is needed only for the later, typeless tensors. An empty tensor becomes one of shape [0].
template <class T = void, class Tensor>
TensorView view_of(const Tensor *tensor) {
  using Fields = detail::ThcTensor<Tensor>;
  using Element = typename Adapter<Tensor *>::template element<T>;
  constexpr DType kDType =
      dtype_of<std::conditional_t<std::is_same_v<Element, char>, int8_t, Element>>;
  if (Fields::is_unset(*tensor))
    return {nullptr, kDType, detail::current_device(), {0}};
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
  for (int d = 0; d < Fields::ndim(*tensor); ++d) {
    sizes.push_back(Fields::size(*tensor, d));
    strides.push_back(Fields::stride(*tensor, d));
  }
  return {const_cast<void *>(Fields::data(*tensor)), kDType, Fields::device(*tensor), sizes,
          strides};
}

} // namespace tensoriter
