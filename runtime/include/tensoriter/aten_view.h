// A view of an at::Tensor.
#pragma once

#include "error.h"
#include "view.h"

#include <ATen/core/Tensor.h>

namespace tensoriter {

inline DType dtype_from(at::ScalarType type) {
  switch (type) {
  case at::kBool:
    return DType::Bool;
  case at::kByte:
    return DType::UInt8;
  case at::kChar:
    return DType::Int8;
  case at::kShort:
    return DType::Int16;
  case at::kInt:
    return DType::Int32;
  case at::kLong:
    return DType::Int64;
  case at::kHalf:
    return DType::Half;
  case at::kBFloat16:
    return DType::BFloat16;
  case at::kFloat:
    return DType::Float;
  case at::kDouble:
    return DType::Double;
  case at::kComplexFloat:
    return DType::ComplexFloat;
  case at::kComplexDouble:
    return DType::ComplexDouble;
  default:
    throw ArgumentError(c10::str("view_of: the dtype ", type, " is not supported"));
  }
}

inline TensorView view_of(const at::Tensor &tensor) {
  if (tensor.layout() != at::kStrided || !(tensor.is_cuda() || tensor.is_cpu()))
    throw ArgumentError(c10::str("view_of: expected a strided CPU or CUDA tensor, but got a ",
                                 tensor.layout(), " one on ", tensor.device()));
  if (tensor.is_conj() || tensor.is_neg())
    throw ArgumentError("view_of: the tensor's memory does not hold its values; call "
                        "resolve_conj() and resolve_neg() first");
  return {tensor.data_ptr(), dtype_from(tensor.scalar_type()),
          tensor.is_cuda() ? static_cast<Device>(tensor.get_device()) : kHost,
          Dims(tensor.sizes().data(), tensor.sizes().size()),
          Dims(tensor.strides().data(), tensor.strides().size())};
}

} // namespace tensoriter
