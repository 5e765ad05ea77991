// THC's copy, equal and neg for at::Tensor. The element types are named at the call.
#pragma once

#include "aten.cuh"
#include "detail/torch_ops.cuh"

#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAStream.h>

namespace tensoriter {
namespace detail {

struct AtenApi {
  using Tensor = at::Tensor;

  static cudaStream_t stream(c10::DeviceIndex device) {
    return c10::cuda::getCurrentCUDAStream(device);
  }
  static bool is_same(const Tensor &a, const Tensor &b) { return a.is_same(b); }
  static void resize(const Tensor &tensor, const Tensor &like) { tensor.resize_(like.sizes()); }
  static void check(bool holds, const char *message) { TORCH_CHECK(holds, message); }
  static void check_cuda(cudaError_t error) { C10_CUDA_CHECK(error); }
};

} // namespace detail

namespace aten {

/// Copies between tensors of equal element count, casting directly and half through float.
template <class To, class From = To>
void copy(const at::Tensor &dst, const at::Tensor &src) {
  detail::TorchOps<detail::AtenApi>::copy<To, From>(dst, src);
}

/// Whether the shapes and all values are equal. NaN equals nothing, and +0 equals -0. Waits.
template <class T>
bool equal(const at::Tensor &a, const at::Tensor &b) {
  return detail::TorchOps<detail::AtenApi>::equal<T>(a, b);
}

/// result = -src. The result takes the source's sizes.
template <class T>
void neg(const at::Tensor &result, const at::Tensor &src) {
  detail::TorchOps<detail::AtenApi>::neg<T>(result, src);
}

} // namespace aten
} // namespace tensoriter
