// TH's arithmetic, where ATen's nearest operator gives other values.
#pragma once

#include "tensor.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>

#include <cmath>
#include <vector>

namespace aten_compat {

/// Gives `out` the shape and the values of a result, for every holder of it.
inline void store(const at::Tensor &out, const at::Tensor &values) {
  out.resize_as_(values).copy_(values);
}

inline void store(const at::Tensor &values, const at::Tensor &indices,
                  const std::tuple<at::Tensor, at::Tensor> &results) {
  store(values, std::get<0>(results));
  store(indices, std::get<1>(results));
}

/// On the host, and correctly rounded, which ATen's is not on every processor.
inline at::Tensor sqrt(const at::Tensor &tensor) {
  const at::Tensor roots = tensor.clone(at::MemoryFormat::Contiguous);
  const auto replace = [&](auto *first) {
    std::transform(first, first + roots.numel(), first, [](auto x) { return std::sqrt(x); });
  };
  if (roots.scalar_type() == at::kFloat)
    replace(roots.data_ptr<float>());
  else
    replace(roots.data_ptr<double>());
  return roots;
}

/// These two give `b` if either is a NaN.
inline at::Tensor larger(const at::Tensor &a, const at::Tensor &b) { return a.where(a.gt(b), b); }
inline at::Tensor smaller(const at::Tensor &a, const at::Tensor &b) { return a.where(a.lt(b), b); }

/// A bound that is a NaN is ignored, and the lower bound is tried first.
inline at::Tensor clamp(const at::Tensor &tensor, const at::Scalar &low, const at::Scalar &high) {
  return tensor.masked_fill(tensor.gt(high), high).masked_fill_(tensor.lt(low), low);
}

/// Empty tensors are passed over, a missing dimension has size 1, and a negative `dim` means the
/// last.
inline void cat(const at::Tensor &out, at::TensorList tensors, int64_t dim) {
  int64_t rank = std::max<int64_t>(dim + 1, 1);
  std::vector<at::Tensor> parts;
  for (const at::Tensor &tensor : tensors)
    if (tensor.numel() > 0) {
      parts.push_back(tensor);
      rank = std::max(rank, tensor.dim());
    }
  for (at::Tensor &part : parts)
    while (part.dim() < rank)
      part = part.unsqueeze(-1);
  if (!parts.empty())
    store(out, at::cat(parts, dim < 0 ? rank - 1 : dim));
}

/// The same from PyTorch 1.0 on. It leaves `out` as it is if all the tensors are empty vectors.
inline void join(const at::Tensor &out, at::TensorList tensors, int64_t dim) {
  if (std::any_of(tensors.begin(), tensors.end(),
                  [](const at::Tensor &one) { return one.numel() > 0 || one.dim() > 1; }))
    store(out, at::cat(tensors, dim));
}

} // namespace aten_compat
