// Stands in for the ATen of a tree that holds THC, whose own headers need its generator.
#pragma once

#include <ATen/Functions.h>

#include <tuple>

struct THCState {};

namespace at {

class Scalar {
public:
  Scalar(double value) : value(value) {}

  template <class T>
  T to() const {
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(static_cast<int64_t>(value));
    else
      return static_cast<T>(value);
  }

private:
  double value;
};

inline int device_of(const Tensor &) { return 0; }

struct OptionalDeviceGuard {
  explicit OptionalDeviceGuard(int) {}
};

struct Context {
  THCState state;
  THCState *getTHCState() { return &state; }
};

inline Context &globalContext() {
  static Context context;
  return context;
}

} // namespace at
