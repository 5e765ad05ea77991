// The 16-bit floating types. They compute in float, and round after each operation.
#pragma once

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#define THC_REFERENCE_FUNCTION __host__ __device__

namespace c10 {

struct HalfFormat {
  using Cuda = __half;
  static THC_REFERENCE_FUNCTION uint16_t pack(float value) {
    return __half_as_ushort(__float2half(value));
  }
  static THC_REFERENCE_FUNCTION float unpack(uint16_t bits) {
    return __half2float(__ushort_as_half(bits));
  }
};

struct BFloat16Format {
  using Cuda = __nv_bfloat16_raw;
  static THC_REFERENCE_FUNCTION uint16_t pack(float value) {
    return __bfloat16_as_ushort(__float2bfloat16(value));
  }
  static THC_REFERENCE_FUNCTION float unpack(uint16_t bits) {
    return __bfloat162float(__ushort_as_bfloat16(bits));
  }
};

#define THC_REFERENCE_MIXED(op, Other, Result, Compute)                                            \
  friend THC_REFERENCE_FUNCTION Result operator op(Narrow a, Other b) {                            \
    return Compute(float(a)) op Compute(Result(b));                                                \
  }                                                                                                \
  friend THC_REFERENCE_FUNCTION Result operator op(Other a, Narrow b) {                            \
    return Compute(Result(a)) op Compute(float(b));                                                \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): op is an operator.
#define THC_REFERENCE_ARITHMETIC(op)                                                               \
  friend THC_REFERENCE_FUNCTION Narrow operator op(Narrow a, Narrow b) {                           \
    return float(a) op float(b);                                                                   \
  }                                                                                                \
  friend THC_REFERENCE_FUNCTION Narrow &operator op## = (Narrow & a, Narrow b) {                   \
    return a = a op b;                                                                             \
  }                                                                                                \
  THC_REFERENCE_MIXED(op, float, float, float)                                                     \
  THC_REFERENCE_MIXED(op, double, double, double)                                                  \
  THC_REFERENCE_MIXED(op, int, Narrow, float)                                                      \
  THC_REFERENCE_MIXED(op, int64_t, Narrow, float)
// NOLINTEND(bugprone-macro-parentheses)

template <class Format>
struct Narrow {
  struct from_bits_t {};
  static constexpr THC_REFERENCE_FUNCTION from_bits_t from_bits() { return {}; }

  Narrow() = default;
  constexpr THC_REFERENCE_FUNCTION Narrow(uint16_t bits, from_bits_t) : x(bits) {}
  /// In 2018 `from_bits` was a constant, and was not called.
  constexpr THC_REFERENCE_FUNCTION Narrow(uint16_t bits, from_bits_t (*)()) : x(bits) {}
  THC_REFERENCE_FUNCTION Narrow(float value) : x(Format::pack(value)) {}
  THC_REFERENCE_FUNCTION Narrow(const typename Format::Cuda &value) { memcpy(&x, &value, 2); }
  THC_REFERENCE_FUNCTION operator float() const { return Format::unpack(x); }
  THC_REFERENCE_FUNCTION operator typename Format::Cuda() const {
    return *reinterpret_cast<const typename Format::Cuda *>(&x);
  }

  friend THC_REFERENCE_FUNCTION Narrow operator-(Narrow a) { return -float(a); }
  THC_REFERENCE_ARITHMETIC(+)
  THC_REFERENCE_ARITHMETIC(-)
  THC_REFERENCE_ARITHMETIC(*)
  THC_REFERENCE_ARITHMETIC(/)

  uint16_t x;
};

#undef THC_REFERENCE_ARITHMETIC
#undef THC_REFERENCE_MIXED

using Half = Narrow<HalfFormat>;
using BFloat16 = Narrow<BFloat16Format>;

} // namespace c10

#ifdef __CUDACC__
template <class Format>
__device__ c10::Narrow<Format> __ldg(const c10::Narrow<Format> *address) {
  return *address;
}
#endif
