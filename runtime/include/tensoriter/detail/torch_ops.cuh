// THC's copy, equal and neg for either of PyTorch's tensor classes.
#pragma once

#include "../apply.cuh"
#include "thc_ops.cuh"

namespace tensoriter::detail {

/// `Api` has the class `Tensor`, and `stream`, `is_same`, `resize`, `check` and `check_cuda`.
template <class Api>
struct TorchOps {
  using Tensor = typename Api::Tensor;

  template <class To, class From>
  static void copy(const Tensor &dst, const Tensor &src) {
    Placed to = place(tensoriter::out<To>(dst).layout, dst);
    Placed from = place(tensoriter::in<From>(src).layout, src);
    // What THC did by memcpy had no limit on dimensions.
    if (std::is_same_v<To, From> && dst.is_contiguous() && src.is_contiguous())
      for (Layout *layout : {&to.layout, &from.layout})
        *layout = Layout::contiguous(layout->data, layout->element_size, layout->numel);
    begin_call(from.stream);
    if (Api::is_same(dst, src))
      return;
    check_pair(to.layout, from.layout);
    if (from.layout.numel == 0)
      return;
    const DeviceGuard guard(from.device);
    check_work(to.device == from.device ? copy_on_device<To, From>(to, from)
                                        : copy_between_devices<To, From>(to, from));
  }

  template <class T>
  static bool equal(const Tensor &a, const Tensor &b) {
    const Placed left = place(tensoriter::in<T>(a).layout, a);
    const Layout right = tensoriter::in<T>(b).layout;
    begin_call(left.stream);
    if (const bool is_alike = a.sizes().equals(b.sizes()); !is_alike || a.numel() == 0)
      return is_alike;
    check_on_current_device(a, b);
    check_pair(left.layout, right);
    const bool same = all_equal<T>(left.stream, left.layout, right);
    check_work(true);
    return same;
  }

  template <class T>
  static void neg(const Tensor &result, const Tensor &src) {
    if (!result.sizes().equals(src.sizes()))
      Api::resize(result, src);
    const cudaStream_t stream = Api::stream(-1);
    begin_call(stream);
    const auto to = tensoriter::out<T>(result);
    const auto from = tensoriter::in<T>(src);
    check_pair(to.layout, from.layout);
    if (src.numel() != 0)
      check_on_current_device(result, src);
    check_work(apply_to<false>(stream, Negate{}, to, from));
  }

private:
  static Placed place(const Layout &layout, const Tensor &tensor) {
    return {layout, tensor.get_device(), Api::stream(tensor.get_device())};
  }

  static void check_pair(const Layout &a, const Layout &b) {
    Api::check(a.numel == b.numel, "sizes do not match");
    Api::check(a.ndim <= kMaxDims && b.ndim <= kMaxDims,
               "tensor too large or too many (>25) dimensions");
  }

  static void check_on_current_device(const Tensor &a, const Tensor &b) {
    Api::check(a.get_device() == b.get_device() && is_current_device(a.get_device()),
               "arguments are located on different GPUs");
  }

  static void check_work(bool had_memory) {
    Api::check_cuda(take_error());
    Api::check(had_memory, "out of memory");
  }
};

} // namespace tensoriter::detail
