#include "tensoriter/dtype.h"

#include <algorithm>

namespace tensoriter {

int element_size(DType dtype) {
  return visit_dtype(dtype, [](auto tag) { return int{sizeof(typename decltype(tag)::type)}; });
}

const char *name_of(DType dtype) {
#define TENSORITER_NAME(Name, Type, text) text,
  static constexpr const char *kNames[] = {TENSORITER_FOR_EACH_DTYPE(TENSORITER_NAME)};
#undef TENSORITER_NAME
  return kNames[static_cast<int>(dtype)];
}

DType promote_types(DType a, DType b) {
  const auto [low, high] = std::minmax(a, b);
  // The later type wins, but for three pairs in which neither holds the other.
  if (low == DType::UInt8 && high == DType::Int8)
    return DType::Int16;
  if (low == DType::Half && high == DType::BFloat16)
    return DType::Float;
  if (low == DType::Double && high == DType::ComplexFloat)
    return DType::ComplexDouble;
  return high;
}

} // namespace tensoriter
