// THC's copy, equal and neg for at::Tensor. The element types are named at the call.
#pragma once

#include "aten.cuh"
#include "detail/thc_ops.cuh"

#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAStream.h>

namespace tensoriter {
namespace detail {

inline Placed place(const Layout &layout, const at::Tensor &tensor) {
  return {layout, tensor.get_device(), c10::cuda::getCurrentCUDAStream(tensor.get_device())};
}

inline void check_aten_pair(const Layout &a, const Layout &b) {
  TORCH_CHECK(a.numel == b.numel, "sizes do not match");
  TORCH_CHECK(a.ndim <= kMaxDims && b.ndim <= kMaxDims,
              "tensor too large or too many (>25) dimensions");
}

inline void check_on_current_device(const at::Tensor &a, const at::Tensor &b) {
  TORCH_CHECK(a.get_device() == b.get_device() && is_current_device(a.get_device()),
              "arguments are located on different GPUs");
}

inline void check_aten_work(bool had_memory) {
  C10_CUDA_CHECK(take_error());
  TORCH_CHECK(had_memory, "out of memory");
}

} // namespace detail

namespace aten {

/// Copies between tensors of equal element count, casting directly and half through float.
template <class To, class From = To>
void copy(const at::Tensor &dst, const at::Tensor &src) {
  detail::Placed to = detail::place(tensoriter::out<To>(dst).layout, dst);
  detail::Placed from = detail::place(tensoriter::in<From>(src).layout, src);
  // What THC did by memcpy had no limit on dimensions.
  if (std::is_same_v<To, From> && dst.is_contiguous() && src.is_contiguous())
    for (detail::Layout *layout : {&to.layout, &from.layout})
      *layout = detail::Layout::contiguous(layout->data, layout->element_size, layout->numel);
  detail::begin_call(from.stream);
  if (dst.is_same(src))
    return;
  detail::check_aten_pair(to.layout, from.layout);
  if (from.layout.numel == 0)
    return;
  const detail::DeviceGuard guard(from.device);
  detail::check_aten_work(to.device == from.device
                              ? detail::copy_on_device<To, From>(to, from)
                              : detail::copy_between_devices<To, From>(to, from));
}

/// Whether the shapes and all values are equal. NaN equals nothing, and +0 equals -0. Waits.
template <class T>
bool equal(const at::Tensor &a, const at::Tensor &b) {
  const detail::Placed left = detail::place(tensoriter::in<T>(a).layout, a);
  const detail::Layout right = tensoriter::in<T>(b).layout;
  detail::begin_call(left.stream);
  if (a.sizes() != b.sizes() || a.numel() == 0)
    return a.sizes() == b.sizes();
  detail::check_on_current_device(a, b);
  detail::check_aten_pair(left.layout, right);
  const bool same = detail::all_equal<T>(left.stream, left.layout, right);
  detail::check_aten_work(true);
  return same;
}

/// result = -src. The result takes the source's sizes.
template <class T>
void neg(const at::Tensor &result, const at::Tensor &src) {
  if (result.sizes() != src.sizes())
    result.resize_(src.sizes());
  const cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  detail::begin_call(stream);
  const auto to = tensoriter::out<T>(result);
  const auto from = tensoriter::in<T>(src);
  detail::check_aten_pair(to.layout, from.layout);
  if (src.numel() != 0)
    detail::check_on_current_device(result, src);
  detail::check_aten_work(detail::apply_to<false>(stream, detail::Negate{}, to, from));
}

} // namespace aten
} // namespace tensoriter
