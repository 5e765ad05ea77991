// Arithmetic that generic code can spell the same way for every element type.
#pragma once

#include "THCHalf.h"

#include <assert.h>
#include <limits>
#include <type_traits>

namespace thc_reference {

/// The type that T computes in: float for the 16-bit floating types, which are classes.
template <typename T>
using Wide = typename std::conditional<std::is_class<T>::value, float, T>::type;

template <typename T>
__host__ __device__ Wide<T> widen(T value) {
  return static_cast<Wide<T>>(value);
}
inline __host__ __device__ float widen(half value) { return __half2float(value); }

template <typename T>
struct Narrow {
  static __host__ __device__ T from(Wide<T> value) { return static_cast<T>(value); }
};
template <>
struct Narrow<half> {
  static __host__ __device__ half from(float value) { return __float2half(value); }
};

template <typename T>
struct Bounds {
  static constexpr Wide<T> lowest = std::numeric_limits<Wide<T>>::lowest();
  static constexpr Wide<T> highest = std::numeric_limits<Wide<T>>::max();
};
/// A flavour with a half type of its own derives that type's Bounds from this one.
template <>
struct Bounds<half> {
  static constexpr float lowest = -65504.0F;
  static constexpr float highest = 65504.0F;
};

} // namespace thc_reference

/// A C cast, except that half converts through float in both directions.
template <typename In, typename Out>
struct ScalarConvert {
  static __host__ __device__ Out to(const In value) {
    return thc_reference::Narrow<Out>::from(
        static_cast<thc_reference::Wide<Out>>(thc_reference::widen(value)));
  }
};
template <typename T>
struct ScalarConvert<T, T> {
  static __host__ __device__ T to(const T value) { return value; }
};

template <typename Out, typename In>
__host__ __device__ Out scalar_cast(In value) {
  return ScalarConvert<In, Out>::to(value);
}

/// Each operation rounds to T, so a chain of them on half rounds at every step.
template <typename T>
struct THCNumerics {
private:
  using W = thc_reference::Wide<T>;
  template <typename U>
  static __host__ __device__ T narrow(U value) {
    return thc_reference::Narrow<T>::from(static_cast<W>(value));
  }
  static __host__ __device__ W wide(T value) { return thc_reference::widen(value); }

public:
  static __host__ __device__ T min() { return narrow(thc_reference::Bounds<T>::lowest); }
  static __host__ __device__ T max() { return narrow(thc_reference::Bounds<T>::highest); }
  static __host__ __device__ T lower_bound() {
    return std::is_integral<T>::value ? min() : narrow(-INFINITY);
  }
  static __host__ __device__ T upper_bound() {
    return std::is_integral<T>::value ? max() : narrow(INFINITY);
  }

  static __host__ __device__ bool lt(T a, T b) { return wide(a) < wide(b); }
  static __host__ __device__ bool le(T a, T b) { return wide(a) <= wide(b); }
  static __host__ __device__ bool gt(T a, T b) { return wide(a) > wide(b); }
  static __host__ __device__ bool ge(T a, T b) { return wide(a) >= wide(b); }
  static __host__ __device__ bool eq(T a, T b) { return wide(a) == wide(b); }
  static __host__ __device__ bool ne(T a, T b) { return wide(a) != wide(b); }
  static __host__ __device__ bool isnan(T a) { return ne(a, a); }
  static __host__ __device__ bool isinf(T a) { return lt(a, min()) || gt(a, max()); }

  static __host__ __device__ T add(T a, T b) { return narrow(wide(a) + wide(b)); }
  static __host__ __device__ T sub(T a, T b) { return narrow(wide(a) - wide(b)); }
  static __host__ __device__ T mul(T a, T b) { return narrow(wide(a) * wide(b)); }
  static __host__ __device__ T div(T a, T b) { return narrow(wide(a) / wide(b)); }
  static __host__ __device__ T pow(T a, T b) {
    if (!std::is_integral<T>::value)
      return narrow(::pow(wide(a), wide(b)));
    W product = 1;
    for (W left = wide(b); left > 0; left -= 1)
      product = static_cast<W>(product * wide(a));
    return narrow(product);
  }
  static __host__ __device__ T atan2(T a, T b) { return narrow(::atan2(wide(a), wide(b))); }
  static __host__ __device__ T neg(T a) { return narrow(-wide(a)); }
  static __host__ __device__ T cinv(T a) { return narrow(1 / wide(a)); }
  static __host__ __device__ T frac(T a) { return narrow(wide(a) - ::trunc(wide(a))); }

#define THC_REFERENCE_UNARY(name)                                                                  \
  static __host__ __device__ T name(T a) { return narrow(::name(wide(a))); }
  THC_REFERENCE_UNARY(abs)
  THC_REFERENCE_UNARY(acos)
  THC_REFERENCE_UNARY(acosh)
  THC_REFERENCE_UNARY(asin)
  THC_REFERENCE_UNARY(asinh)
  THC_REFERENCE_UNARY(atan)
  THC_REFERENCE_UNARY(atanh)
  THC_REFERENCE_UNARY(ceil)
  THC_REFERENCE_UNARY(cos)
  THC_REFERENCE_UNARY(cosh)
  THC_REFERENCE_UNARY(erf)
  THC_REFERENCE_UNARY(erfc)
  THC_REFERENCE_UNARY(exp)
  THC_REFERENCE_UNARY(expm1)
  THC_REFERENCE_UNARY(floor)
  THC_REFERENCE_UNARY(lgamma)
  THC_REFERENCE_UNARY(log)
  THC_REFERENCE_UNARY(log10)
  THC_REFERENCE_UNARY(log1p)
  THC_REFERENCE_UNARY(log2)
  THC_REFERENCE_UNARY(round)
  THC_REFERENCE_UNARY(sin)
  THC_REFERENCE_UNARY(sinh)
  THC_REFERENCE_UNARY(sqrt)
  THC_REFERENCE_UNARY(tan)
  THC_REFERENCE_UNARY(tanh)
  THC_REFERENCE_UNARY(trunc)
#ifdef __CUDA_ARCH__
  THC_REFERENCE_UNARY(erfinv)
  THC_REFERENCE_UNARY(exp10)
  THC_REFERENCE_UNARY(rsqrt)
#else
  static __host__ __device__ T erfinv(T a);
  static __host__ __device__ T exp10(T a) { return narrow(::pow(W(10), wide(a))); }
  static __host__ __device__ T rsqrt(T a) { return narrow(1 / ::sqrt(wide(a))); }
#endif
#undef THC_REFERENCE_UNARY
};
