// PyTorch's casts between element types.
#pragma once

#include "dtype.h"

#include <cuda_runtime_api.h>
#include <type_traits>

namespace tensoriter {

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<Complex<T>> = true;

template <class T>
inline constexpr bool is_reduced_float = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

/// The type that arithmetic on T runs in.
template <class T>
using opmath_t = std::conditional_t<is_reduced_float<T>, float, T>;

template <class To, class From>
__host__ __device__ inline To convert(const From &from) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else if constexpr (std::is_same_v<From, Half>) {
    return convert<To>(__half2float(from));
  } else if constexpr (std::is_same_v<From, BFloat16>) {
    return convert<To>(__bfloat162float(from));
  } else if constexpr (is_complex<From>) {
    if constexpr (is_complex<To>)
      return {static_cast<decltype(To::re)>(from.re), static_cast<decltype(To::im)>(from.im)};
    else if constexpr (std::is_same_v<To, bool>)
      return from.re != 0 || from.im != 0;
    else
      return convert<To>(from.re);
  } else if constexpr (is_complex<To>) {
    return {static_cast<decltype(To::re)>(from), 0};
  } else if constexpr (std::is_same_v<To, Half>) {
    return __float2half(static_cast<float>(from)); // a double rounds twice, as in PyTorch
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return __float2bfloat16(static_cast<float>(from));
  } else if constexpr (std::is_same_v<To, uint8_t>) {
    return static_cast<uint8_t>(static_cast<int64_t>(from)); // so that a negative float wraps
  } else {
    return static_cast<To>(from); // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

} // namespace tensoriter
