#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

namespace aten_compat::cuda {

/// Until PyTorch 0.2, the dot of halves was not rounded to a half.
template <typename T>
float dot_in_float(int64_t n, const T *x, int64_t incx, const T *y, int64_t incy) {
  const auto widened = [&](const T *data, int64_t inc) {
    return at::from_blob(const_cast<T *>(data), {n}, {n > 1 ? inc : 1},
                         at::dtype<T>().device(at::kCUDA))
        .to(at::kFloat);
  };
  return n > 0 ? widened(x, incx).dot(widened(y, incy)).template item<float>() : 0;
}

} // namespace aten_compat::cuda
