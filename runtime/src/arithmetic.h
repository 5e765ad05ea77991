// Arithmetic on every type that kernels compute in. Integers wrap.
#pragma once

#include "tensoriter/convert.h"

#include <cmath>

namespace tensoriter::detail {

/// Wide enough that the usual promotions cannot make it signed.
template <class T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
__host__ __device__ T sum(T a, T b) {
  if constexpr (is_complex<T>)
    return {a.re + b.re, a.im + b.im};
  else if constexpr (std::is_integral_v<T>)
    return static_cast<T>(convert<Wrapping<T>>(a) + convert<Wrapping<T>>(b));
  else
    return a + b;
}

template <class T>
__host__ __device__ T product(T a, T b) {
  if constexpr (is_complex<T>)
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  else if constexpr (std::is_same_v<T, bool>)
    return a && b;
  else if constexpr (std::is_integral_v<T>)
    return static_cast<T>(convert<Wrapping<T>>(a) * convert<Wrapping<T>>(b));
  else
    return a * b;
}

template <class T>
__host__ __device__ T negated(T a) {
  if constexpr (is_complex<T>)
    return {-a.re, -a.im};
  else if constexpr (std::is_integral_v<T>)
    return static_cast<T>(0U - convert<Wrapping<T>>(a));
  else
    return -a;
}

template <class T>
__host__ __device__ T quotient(T a, T b) {
  return a / b;
}

/// Smith's method, which scales by the divisor's larger part to avoid overflow.
template <class T>
__host__ __device__ Complex<T> quotient(Complex<T> a, Complex<T> b) {
  if (b.re == 0 && b.im == 0)
    return {a.re / std::fabs(b.re), a.im / std::fabs(b.im)};
  if (std::fabs(b.re) >= std::fabs(b.im)) {
    const T ratio = b.im / b.re;
    const T scale = 1 / (b.re + b.im * ratio);
    return {(a.re + a.im * ratio) * scale, (a.im - a.re * ratio) * scale};
  }
  const T ratio = b.re / b.im;
  const T scale = 1 / (b.im + b.re * ratio);
  return {(a.re * ratio + a.im) * scale, (a.im * ratio - a.re) * scale};
}

template <class T>
__host__ __device__ bool are_equal(T a, T b) {
  if constexpr (is_complex<T>)
    return a.re == b.re && a.im == b.im;
  else
    return convert<opmath_t<T>>(a) == convert<opmath_t<T>>(b);
}

} // namespace tensoriter::detail
