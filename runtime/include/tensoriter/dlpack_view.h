// A view of a DLPack tensor.
#pragma once

#include "error.h"
#include "view.h"

#include <dlpack/dlpack.h>
#include <string>

namespace tensoriter {

inline DType dtype_from(DLDataType type) {
  constexpr int kBoolCode = 6; // kDLBool, which DLPack has from 0.8 on
  const auto code_of = [](DType dtype) -> int {
    constexpr int kByCategory[] = {kBoolCode, kDLInt, kDLFloat, kDLComplex};
    if (dtype == DType::UInt8)
      return kDLUInt;
    return dtype == DType::BFloat16 ? kDLBfloat : kByCategory[static_cast<int>(category_of(dtype))];
  };
  for (const DType dtype : kAllDTypes)
    if (type.code == code_of(dtype) && type.bits == 8 * element_size(dtype) && type.lanes == 1)
      return dtype;
  throw ArgumentError("view_of: the DLPack type of code " + std::to_string(type.code) + ", " +
                      std::to_string(type.bits) + " bits and " + std::to_string(type.lanes) +
                      " lanes is not supported");
}

inline TensorView view_of(const DLTensor &tensor) {
  const DLDeviceType kind = tensor.device.device_type;
  const bool on_gpu = kind == kDLCUDA || kind == kDLCUDAManaged;
  if (!on_gpu && kind != kDLCPU && kind != kDLCUDAHost)
    throw ArgumentError("view_of: expected CPU or CUDA memory, but got DLPack device type " +
                        std::to_string(kind));
  void *data = static_cast<char *>(tensor.data) + tensor.byte_offset;
  const Device device = on_gpu ? tensor.device.device_id : kHost;
  const Dims sizes(tensor.shape, tensor.ndim);
  if (tensor.strides == nullptr)
    return {data, dtype_from(tensor.dtype), device, sizes};
  return {data, dtype_from(tensor.dtype), device, sizes, Dims(tensor.strides, tensor.ndim)};
}

} // namespace tensoriter
