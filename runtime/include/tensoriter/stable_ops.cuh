// The functions of aten_ops.cuh, for the tensor of PyTorch's stable ABI.
#pragma once

#include "detail/torch_ops.cuh"
#include "stable.cuh"

#include <torch/csrc/stable/c/shim.h>

// PyTorch declares it only under USE_CUDA.
extern "C" AOTI_TORCH_EXPORT AOTITorchError aoti_torch_get_current_cuda_stream(int32_t, void **);

namespace tensoriter {
namespace detail {

struct StableApi {
  using Tensor = torch::stable::Tensor;

  static cudaStream_t stream(int32_t device) {
    void *handle = nullptr;
    TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(device, &handle));
    return static_cast<cudaStream_t>(handle);
  }
  static bool is_same(const Tensor &a, const Tensor &b) {
    return a.data_ptr() == b.data_ptr() && a.scalar_type() == b.scalar_type() &&
           a.sizes().equals(b.sizes()) && a.strides().equals(b.strides());
  }
  static void resize(const Tensor &tensor, const Tensor &like) {
    using torch::stable::detail::from;
    StableIValue stack[] = {from(tensor), from(like.sizes()), from(std::nullopt)};
    TORCH_ERROR_CODE_CHECK(torch_call_dispatcher("aten::resize_", "", stack, TORCH_ABI_VERSION));
    // The result is a reference of our own.
    torch::stable::detail::to<Tensor>(stack[0]);
  }
  static void check(bool holds, const char *message) { STD_TORCH_CHECK(holds, message); }
  static void check_cuda(cudaError_t error) {
    check(error == cudaSuccess, cudaGetErrorString(error));
  }
};

} // namespace detail

namespace aten {

template <class To, class From = To>
void copy(const torch::stable::Tensor &dst, const torch::stable::Tensor &src) {
  detail::TorchOps<detail::StableApi>::copy<To, From>(dst, src);
}

template <class T>
bool equal(const torch::stable::Tensor &a, const torch::stable::Tensor &b) {
  return detail::TorchOps<detail::StableApi>::equal<T>(a, b);
}

template <class T>
void neg(const torch::stable::Tensor &result, const torch::stable::Tensor &src) {
  detail::TorchOps<detail::StableApi>::neg<T>(result, src);
}

} // namespace aten
} // namespace tensoriter
