// THC's face for THC tensors. Include it after THC's own headers.
#pragma once

#include "apply.cuh"
#include "detail/thc_ops.cuh"

namespace tensoriter {
namespace detail {

/// From 2018 on a THCTensor is a TensorImpl: it has no static type, and 0 dims mean one element.
template <class Tensor, class = void>
struct ThcTensor {
  using element = void;
  static int ndim(const Tensor &tensor) { return static_cast<int>(tensor.dim()); }
  static int64_t size(const Tensor &tensor, int d) { return tensor.size(d); }
  static int64_t stride(const Tensor &tensor, int d) { return tensor.stride(d); }
  static bool is_unset(const Tensor & /*tensor*/) { return false; }
  static const void *data(const Tensor &tensor) { return tensor.data(); }
  static int device(const Tensor &tensor) { return static_cast<int>(tensor.get_device()); }
};

/// Before that each type had its own struct, and 0 dims meant empty.
template <class Tensor>
struct ThcTensor<Tensor, std::void_t<decltype(Tensor::nDimension)>> {
  using element = std::remove_pointer_t<decltype(std::declval<Tensor>().storage->data)>;
  static int ndim(const Tensor &tensor) { return tensor.nDimension; }
  static int64_t size(const Tensor &tensor, int d) { return tensor.size[d]; }
  static int64_t stride(const Tensor &tensor, int d) { return tensor.stride[d]; }
  static bool is_unset(const Tensor &tensor) { return tensor.nDimension == 0; }
  static const void *data(const Tensor &tensor) {
    return tensor.storage != nullptr ? tensor.storage->data + tensor.storageOffset : nullptr;
  }
  static int device(const Tensor &tensor) { return tensor.storage->device; }
};

} // namespace detail

template <class Tensor>
struct Adapter<Tensor *> {
  using Fields = detail::ThcTensor<std::remove_cv_t<Tensor>>;

  template <class T>
  using element = std::conditional_t<std::is_void_v<T>, typename Fields::element, T>;

  template <class T>
  static detail::Layout layout(const Tensor *tensor) {
    detail::Layout layout{nullptr, sizeof(T), Fields::is_unset(*tensor) ? 0 : 1};
    for (int d = Fields::ndim(*tensor) - 1; d >= 0; --d)
      layout.push(Fields::size(*tensor, d), Fields::stride(*tensor, d) * int64_t{sizeof(T)});
    if (layout.numel != 0)
      layout.data = const_cast<char *>(static_cast<const char *>(Fields::data(*tensor)));
    return layout;
  }
};

namespace detail {

template <class Tensor>
int thc_device(const Tensor *tensor) {
  return ThcTensor<Tensor>::device(*tensor);
}

template <class Tensor>
bool thc_is_contiguous(const Tensor *tensor) {
  using Fields = ThcTensor<Tensor>;
  int64_t expected = 1;
  for (int d = Fields::ndim(*tensor) - 1; d >= 0; expected *= Fields::size(*tensor, d--))
    if (Fields::size(*tensor, d) != 1 && Fields::stride(*tensor, d) != expected)
      return false;
  return true;
}

inline void check_thc_pair(const Layout &a, const Layout &b) {
  THArgCheck(a.numel == b.numel, 2, "sizes do not match");
  THArgCheck(a.ndim <= kMaxDims && b.ndim <= kMaxDims, 2,
             "tensor too large or too many (>25) dimensions");
}

template <class Tensor>
void check_on_current_device(const Tensor *a, const Tensor *b) {
  if (thc_device(a) != thc_device(b) || !is_current_device(thc_device(a)))
    THError("arguments are located on different GPUs");
}

/// Reports through THC, whose handler may not return, so no destructor may be pending.
inline void check_thc_work(bool had_memory) {
  THCudaCheck(take_error());
  if (!had_memory)
    THError("out of memory");
}

} // namespace detail

namespace thc {

/// Copies between tensors of equal element count, casting directly and half through float. It runs
/// on the source's device and that device's current stream.
template <class To = void, class From = void, class State, class ToTensor, class FromTensor>
void copy(State *state, ToTensor *dst, FromTensor *src) {
  auto to = tensoriter::out<To>(dst);
  auto from = tensoriter::in<From>(src);
  using ToType = typename decltype(to)::value_type;
  using FromType = typename decltype(from)::value_type;
  // What THC did by memcpy had no limit on dimensions.
  if (std::is_same_v<ToType, FromType> && detail::thc_is_contiguous(dst) &&
      detail::thc_is_contiguous(src))
    for (detail::Layout *layout : {&to.layout, &from.layout})
      *layout = detail::Layout::contiguous(layout->data, layout->element_size, layout->numel);

  const bool is_empty = from.layout.numel == 0;
  const auto place = [&](const detail::Layout &layout, int device) {
    return detail::Placed{layout, device, THCState_getCurrentStreamOnDevice(state, device)};
  };
  const detail::Placed source =
      is_empty ? detail::Placed{from.layout, -1, THCState_getCurrentStream(state)}
               : place(from.layout, detail::thc_device(src));
  detail::begin_call(source.stream);
  if (static_cast<const void *>(dst) == static_cast<const void *>(src))
    return;
  detail::check_thc_pair(to.layout, from.layout);
  if (is_empty)
    return;

  const detail::Placed destination = place(to.layout, detail::thc_device(dst));
  bool had_memory = false;
  if (destination.device == source.device) {
    const detail::DeviceGuard guard(source.device);
    had_memory = detail::copy_on_device<ToType, FromType>(destination, source);
  } else {
    had_memory = detail::copy_between_devices<ToType, FromType>(destination, source);
  }
  detail::check_thc_work(had_memory);
}

/// 1 if the shapes and all values are equal. NaN equals nothing, and +0 equals -0. Waits.
template <class T = void, class State, class Tensor>
int equal(State *state, Tensor *a, Tensor *b) {
  const cudaStream_t stream = THCState_getCurrentStream(state);
  detail::begin_call(stream);
  const auto left = tensoriter::in<T>(a);
  const auto right = tensoriter::in<T>(b);
  if (left.layout.numel != 0 && right.layout.numel != 0)
    detail::check_on_current_device(a, b);
  if (left.layout.ndim != right.layout.ndim)
    return 0;
  using Fields = typename Adapter<Tensor *>::Fields;
  for (int d = 0; d < left.layout.ndim; ++d)
    if (Fields::size(*a, d) != Fields::size(*b, d))
      return 0;
  if (left.layout.numel == 0)
    return 1;
  detail::check_thc_pair(left.layout, right.layout);
  const bool same =
      detail::all_equal<typename decltype(left)::value_type>(stream, left.layout, right.layout);
  detail::check_thc_work(true);
  return same ? 1 : 0;
}

/// result = -src, for tensors of equal element count. It never resizes.
template <class T = void, class State, class Tensor>
void neg(State *state, Tensor *result, Tensor *src) {
  const cudaStream_t stream = THCState_getCurrentStream(state);
  detail::begin_call(stream);
  const auto to = tensoriter::out<T>(result);
  const auto from = tensoriter::in<T>(src);
  detail::check_thc_pair(to.layout, from.layout);
  if (to.layout.numel != 0)
    detail::check_on_current_device(result, src);
  detail::check_thc_work(detail::apply_to<false>(stream, detail::Negate{}, to, from));
}

} // namespace thc
} // namespace tensoriter
