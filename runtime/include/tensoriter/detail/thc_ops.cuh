// The work behind thc::copy, thc::equal and thc::neg, on layouts.
#pragma once

#include "../apply.cuh"
#include "search.cuh"

#include <cuda_fp16.h>

namespace tensoriter::detail {

/// Half-precision types compute in float. The intrinsics work whatever operators __half has.
template <class T>
TENSORITER_DEVICE auto widen(const T &value) {
  if constexpr (std::is_arithmetic_v<T>)
    return value;
  else if constexpr (std::is_same_v<T, __half>)
    return __half2float(value);
  else
    return static_cast<float>(value);
}

template <class T, class From>
TENSORITER_DEVICE T narrow(From value) {
  if constexpr (std::is_arithmetic_v<T>)
    return static_cast<T>(value);
  else if constexpr (std::is_same_v<T, __half>)
    return __float2half(static_cast<float>(value));
  else
    return T(static_cast<float>(value));
}

struct CastDirectly {
  template <class To, class From>
  TENSORITER_DEVICE void operator()(To *to, From *from) const {
    *to = narrow<To>(widen(*from));
  }
};

struct Negate {
  template <class T>
  TENSORITER_DEVICE void operator()(T *to, T *from) const {
    if constexpr (std::is_integral_v<T>)
      *to = static_cast<T>(0ULL - static_cast<unsigned long long>(*from)); // wraps
    else
      *to = narrow<T>(-widen(*from));
  }
};

struct SameValue {
  template <class T>
  TENSORITER_DEVICE bool operator()(const T &a, const T &b) const {
    return widen(a) == widen(b);
  }
};

/// A tensor with the device that holds it, and that device's stream.
struct Placed {
  Layout layout;
  int device;
  cudaStream_t stream;
};

/// Both are non-empty and on the current device. False if memory ran out.
template <class To, class From>
bool copy_on_device(const Placed &to, const Placed &from) {
  if constexpr (std::is_same_v<To, From>) {
    if (to.layout.is_contiguous() && from.layout.is_contiguous()) {
      copy_bytes(to.layout.data, to.device, from.layout.data, from.device,
                 to.layout.numel * sizeof(To), from.stream);
      return true;
    }
    using Raw = Bits<sizeof(To)>;
    return apply_to<false>(from.stream, Assign{}, Operand<Raw, Access::Out>{to.layout},
                           Operand<Raw, Access::In>{from.layout});
  } else {
    return apply_to<false>(from.stream, CastDirectly{}, Operand<To, Access::Out>{to.layout},
                           Operand<From, Access::In>{from.layout});
  }
}

/// Sends contiguous elements of the destination's type, which needs no peer access. Each side packs
/// or unpacks on its own device if it has to.
template <class To, class From>
bool copy_between_devices(const Placed &to, const Placed &from) {
  const int64_t bytes = to.layout.numel * int64_t{sizeof(To)};
  const auto use_scratch = [&](Placed &side, Scratch &scratch) {
    if (!scratch.reserve(bytes, side.stream))
      return false;
    side.layout = Layout::contiguous(scratch.data(), sizeof(To), to.layout.numel);
    return true;
  };

  const DeviceGuard on_destination(to.device);
  Scratch inbox;
  Placed received = to;
  if (!to.layout.is_contiguous() && !use_scratch(received, inbox))
    return false;
  {
    const DeviceGuard on_source(from.device);
    Scratch outbox;
    Placed sent = from;
    if (!std::is_same_v<To, From> || !from.layout.is_contiguous())
      if (!use_scratch(sent, outbox) || !copy_on_device<To, From>(sent, from))
        return false;
    wait_for(from.stream, to.stream, to.device);
    copy_bytes(received.layout.data, to.device, sent.layout.data, from.device, bytes, from.stream);
  }
  wait_for(to.stream, from.stream, from.device);
  return inbox.data() == nullptr || copy_on_device<To, To>(to, received);
}

/// The layouts are non-empty and of one shape, so they always pair.
template <class T>
bool all_equal(cudaStream_t stream, const Layout &a, const Layout &b) {
  const Layout layouts[] = {a, b};
  Iteration iteration;
  iteration.pair(layouts, 2);
  const Search<SameValue> search(stream);
  dispatch(iteration, search, Port<0, T, Access::In>{}, Port<1, T, Access::In>{});
  return !search.found_difference();
}

} // namespace tensoriter::detail
