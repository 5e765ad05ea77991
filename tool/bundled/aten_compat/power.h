#pragma once

#include <c10/macros/Macros.h>

#include <cmath>
#include <type_traits>

namespace aten_compat {

/// A power of integers is an integer, and exact, where std::pow goes through a double.
template <typename T>
C10_HOST_DEVICE T power(T base, T exponent) {
  if constexpr (std::is_integral_v<T>) {
    unsigned long long result = 1, factor = base;
    for (; exponent > 0; exponent /= 2, factor *= factor)
      if (exponent % 2)
        result *= factor;
    return static_cast<T>(result);
  } else {
    return std::pow(base, exponent);
  }
}

} // namespace aten_compat
