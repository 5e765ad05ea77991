// Element types, and PyTorch's rules for combining them.
#pragma once

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace tensoriter {

using Half = __half;
using BFloat16 = __nv_bfloat16;

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re;
  T im;
};

/// X(enumerator, C++ type, name). Within a category the narrower type comes first.
#define TENSORITER_FOR_EACH_DTYPE(X)                                                               \
  X(Bool, bool, "bool")                                                                            \
  X(UInt8, uint8_t, "uint8")                                                                       \
  X(Int8, int8_t, "int8")                                                                          \
  X(Int16, int16_t, "int16")                                                                       \
  X(Int32, int32_t, "int32")                                                                       \
  X(Int64, int64_t, "int64")                                                                       \
  X(Half, Half, "float16")                                                                         \
  X(BFloat16, BFloat16, "bfloat16")                                                                \
  X(Float, float, "float32")                                                                       \
  X(Double, double, "float64")                                                                     \
  X(ComplexFloat, Complex<float>, "complex64")                                                     \
  X(ComplexDouble, Complex<double>, "complex128")

enum class DType : uint8_t {
#define TENSORITER_ENUMERATOR(Name, Type, text) Name,
  TENSORITER_FOR_EACH_DTYPE(TENSORITER_ENUMERATOR)
#undef TENSORITER_ENUMERATOR
};

inline constexpr DType kAllDTypes[] = {
#define TENSORITER_ENUMERATOR(Name, Type, text) DType::Name,
    TENSORITER_FOR_EACH_DTYPE(TENSORITER_ENUMERATOR)
#undef TENSORITER_ENUMERATOR
};

template <class T>
struct DTypeOf;
#define TENSORITER_DTYPE_OF(Name, Type, text)                                                      \
  template <>                                                                                      \
  struct DTypeOf<Type> {                                                                           \
    static constexpr DType value = DType::Name;                                                    \
  };
TENSORITER_FOR_EACH_DTYPE(TENSORITER_DTYPE_OF)
#undef TENSORITER_DTYPE_OF

template <class T>
inline constexpr DType dtype_of = DTypeOf<T>::value;

template <class T>
struct Tag {
  using type = T;
};

/// Calls `visitor` with the Tag of the dtype's C++ type.
template <class Visitor>
decltype(auto) visit_dtype(DType dtype, Visitor &&visitor) {
  switch (dtype) {
#define TENSORITER_CASE(Name, Type, text)                                                          \
  case DType::Name:                                                                                \
    return visitor(Tag<Type>{});
    TENSORITER_FOR_EACH_DTYPE(TENSORITER_CASE)
#undef TENSORITER_CASE
  }
  __builtin_unreachable();
}

enum class Category : uint8_t { Bool, Integer, Floating, Complex };

constexpr Category category_of(DType dtype) {
  if (dtype == DType::Bool)
    return Category::Bool;
  if (dtype <= DType::Int64)
    return Category::Integer;
  return dtype <= DType::Double ? Category::Floating : Category::Complex;
}

int element_size(DType dtype);
const char *name_of(DType dtype);

/// As torch.promote_types.
DType promote_types(DType a, DType b);

/// As torch.can_cast: a result may be stored in its own category or a higher one.
constexpr bool can_cast(DType from, DType to) { return category_of(from) <= category_of(to); }

} // namespace tensoriter
