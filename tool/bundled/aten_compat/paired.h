// TH paired two operands by element count, whatever their shapes.
#pragma once

#include <ATen/core/Tensor.h>

namespace aten_compat {

/// `tensor` in the shape of `like`. One that has that shape is not reshaped, as that could change
/// the stride of a size of 1, and ATen would then refuse it as an alias of the result.
inline at::Tensor paired(const at::Tensor &tensor, const at::Tensor &like) {
  return tensor.sizes().equals(like.sizes()) ? tensor : tensor.reshape_as(like);
}

} // namespace aten_compat
