#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>

namespace aten_compat {

/// A stride that is negative or not given means a dense one.
inline at::Tensor resize_strided(const at::Tensor &tensor, int64_t count, const int64_t *sizes,
                                 const int64_t *strides) {
  const at::DimVector shape(sizes, sizes + count);
  at::DimVector steps(shape.size());
  bool changes = !tensor.sizes().equals(shape);
  int64_t dense = 1, extent = 1;
  for (auto d = static_cast<int64_t>(shape.size()); d-- > 0;
       dense = std::max<int64_t>(shape[d], 1) * steps[d]) {
    const bool given = strides && strides[d] >= 0;
    steps[d] = given ? strides[d] : dense;
    changes = changes || (given && steps[d] != tensor.stride(d));
    extent += (shape[d] - 1) * steps[d];
  }
  if (!changes)
    return tensor;
  if (!strides)
    return tensor.resize_(shape);
  const bool is_empty = std::count(shape.begin(), shape.end(), 0) > 0;
  return tensor.resize_({0}).resize_({is_empty ? 0 : extent}).as_strided_(shape, steps);
}

} // namespace aten_compat
