#pragma once

#include <ATen/ATen.h>

namespace at {

inline Tensor expandedTo(const IntArrayRef &sizes, const Tensor &tensor) {
  if (tensor.sizes() == sizes)
    return tensor;
  const TensorImpl &source = *tensor.unsafeGetTensorImpl();
  const auto added = static_cast<int64_t>(sizes.size()) - source.dim();
  TORCH_CHECK(added >= 0, "cannot expand ", source.shape, " to ", sizes);
  auto view = std::make_shared<TensorImpl>(source);
  view->shape = sizes;
  view->steps.assign(sizes.size(), 0);
  for (int64_t d = 0; d < source.dim(); ++d)
    if (source.shape[d] == sizes[added + d])
      view->steps[added + d] = source.steps[d];
    else
      TORCH_CHECK(source.shape[d] == 1, "cannot expand ", source.shape, " to ", sizes);
  return Tensor(view);
}

/// If they have none, `expandedTo` fails on one of them.
inline IntArrayRef commonSizes(const std::vector<Tensor> &tensors) {
  IntArrayRef sizes;
  for (const Tensor &tensor : tensors) {
    while (static_cast<int64_t>(sizes.size()) < tensor.dim())
      sizes.insert(sizes.begin(), 1);
    for (int64_t d = 0; d < tensor.dim(); ++d)
      if (tensor.size(d) != 1)
        sizes[sizes.size() - tensor.dim() + d] = tensor.size(d);
  }
  return sizes;
}

inline auto expand_inplace(const Tensor &self, const Tensor &a, const char *) {
  return std::tuple(expandedTo(self.sizes(), a));
}

inline auto expand_inplace(const Tensor &self, const Tensor &a, const Tensor &b, const char *) {
  return std::tuple(expandedTo(self.sizes(), a), expandedTo(self.sizes(), b));
}

inline auto expand_outplace(const Tensor &a, const Tensor &b, const char *) {
  const IntArrayRef sizes = commonSizes({a, b});
  return std::tuple(expandedTo(sizes, a), expandedTo(sizes, b));
}

inline auto expand_outplace(const Tensor &a, const Tensor &b, const Tensor &c, const char *) {
  const IntArrayRef sizes = commonSizes({a, b, c});
  return std::tuple(expandedTo(sizes, a), expandedTo(sizes, b), expandedTo(sizes, c));
}

} // namespace at
