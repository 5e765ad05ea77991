// TH's functions that describe a tensor, or point it at another's elements.
#pragma once

#include "no_storage.h"
#include "tensor.h"

namespace aten_compat {

/// A scalar counts as a vector of one element.
inline int dims_no_scalars(const at::Tensor &tensor) {
  return std::max(static_cast<int>(tensor.dim()), 1);
}

// Until PyTorch 0.4.1, a scalar was such a vector, and an empty tensor had no sizes.

inline at::IntArrayRef old_sizes(const at::Tensor &tensor) {
  static constexpr int64_t kOne = 1;
  return tensor.dim() == 0 ? kOne : tensor.sizes().slice(0, dims(tensor));
}

inline at::Tensor sizes_of(const at::Tensor &tensor) { return as_list(old_sizes(tensor)); }

inline at::Tensor strides_of(const at::Tensor &tensor) {
  return as_list(tensor.dim() == 0 ? old_sizes(tensor) : tensor.strides().slice(0, dims(tensor)));
}

inline bool same_size(const at::Tensor &a, const at::Tensor &b) {
  return old_sizes(a).equals(old_sizes(b));
}

inline bool same_values(const at::Tensor &a, const at::Tensor &b) {
  return same_size(a, b) && aten_compat::equal(a.reshape_as(b), b);
}

inline bool has_size(const at::Tensor &tensor, const at::Tensor &sizes) {
  return old_sizes(tensor).equals(as_sizes(sizes));
}

inline bool is_set_to(const at::Tensor &a, const at::Tensor &b) {
  return has_storage(a) && a.is_set_to(b);
}

/// Two tensors that have no storage share nothing: each gets its own when it is resized.
inline at::Tensor alias(const at::Tensor &tensor) {
  return has_storage(tensor) ? tensor.alias() : without_storage(tensor.options());
}

// These re-point `tensor` for every holder of it. An undefined source means `tensor` itself.

inline void share(const at::Tensor &tensor, const at::Tensor &source) {
  tensor.set_(aten_compat::alias(source));
}

inline at::Tensor either(const at::Tensor &source, const at::Tensor &tensor) {
  return source.defined() ? source : tensor;
}

inline void select(const at::Tensor &tensor, const at::Tensor &source, int64_t dim, int64_t index) {
  tensor.set_(either(source, tensor).select(dim, index));
}

inline void narrow(const at::Tensor &tensor, const at::Tensor &source, int64_t dim, int64_t first,
                   int64_t size) {
  tensor.set_(either(source, tensor).narrow(dim, first, size));
}

inline void transpose(const at::Tensor &tensor, const at::Tensor &source, int64_t one,
                      int64_t other) {
  tensor.set_(either(source, tensor).transpose(one, other));
}

inline void unfold(const at::Tensor &tensor, const at::Tensor &source, int64_t dim, int64_t size,
                   int64_t step) {
  tensor.set_(either(source, tensor).unfold(dim, size, step));
}

inline void unsqueeze(const at::Tensor &tensor, const at::Tensor &source, int64_t dim) {
  tensor.set_(either(source, tensor).unsqueeze(dim));
}

/// The last dimension stays.
inline void squeeze(const at::Tensor &tensor, const at::Tensor &source, int64_t dim) {
  const at::Tensor &from = either(source, tensor);
  tensor.set_(from.dim() > 1 ? from.squeeze(dim) : from);
}

inline void squeeze(const at::Tensor &tensor, const at::Tensor &source) {
  const at::Tensor &from = either(source, tensor);
  share(tensor, from.numel() == 1 ? from.view(1) : from.squeeze());
}

inline void squeeze_to_scalar(const at::Tensor &tensor, const at::Tensor &source) {
  tensor.set_(either(source, tensor).squeeze());
}

inline void squeeze_to_scalar(const at::Tensor &tensor, const at::Tensor &source, int64_t dim) {
  tensor.set_(either(source, tensor).squeeze(dim));
}

} // namespace aten_compat
