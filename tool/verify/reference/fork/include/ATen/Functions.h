#pragma once

#include <ATen/core/Tensor.h>

namespace at {

inline Tensor empty(const IntArrayRef &sizes, TensorOptions options) {
  auto impl = std::make_shared<TensorImpl>();
  impl->type = options.type;
  impl->resize(sizes);
  return Tensor(impl);
}

inline Tensor empty_like(const Tensor &model, ScalarType type) {
  return empty(model.sizes(), {type});
}

} // namespace at
