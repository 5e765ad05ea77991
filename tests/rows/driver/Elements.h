// Moves numbers into and out of storages of any dtype.
#pragma once

#include "Case.h"

#include <limits>

namespace rows {

/// Calls `visit` with a value of the element type.
template <typename Visit>
auto withType(const Kind &kind, const Visit &visit) {
  const std::string &dtype = kind.dtype;
  return dtype == "Byte"    ? visit(uint8_t())
         : dtype == "Char"  ? visit(int8_t())
         : dtype == "Short" ? visit(int16_t())
         : dtype == "Int"   ? visit(int32_t())
         : dtype == "Long"  ? visit(int64_t())
         : dtype == "Half"  ? visit(_Float16())
         : dtype == "Float" ? visit(0.0F)
                            : visit(0.0);
}

inline bool isFloating(const Kind &kind) {
  return kind.dtype == "Half" || kind.dtype == "Float" || kind.dtype == "Double";
}

inline size_t elementSize(const Kind &kind) {
  return withType(kind, [](auto zero) { return sizeof zero; });
}

inline Number largestOf(const Kind &kind) {
  return kind.dtype == "Half" ? 65504 : withType(kind, [](auto zero) {
    return static_cast<Number>(std::numeric_limits<decltype(zero)>::max());
  });
}

inline Handle storageWith(const Kind &kind, const std::vector<Number> &numbers) {
  return withType(kind, [&](auto zero) {
    std::vector<decltype(zero)> elements;
    elements.reserve(numbers.size());
    for (const Number number : numbers)
      elements.push_back(static_cast<decltype(zero)>(number));
    Handle storage = newStorage(kind, static_cast<int64_t>(numbers.size()));
    if (!numbers.empty())
      copyBytes(kind, dataOf(kind, storage), elements.data(), elements.size() * sizeof zero);
    return storage;
  });
}

inline std::vector<Number> numbersOf(const Kind &kind, Handle storage) {
  return withType(kind, [&](auto zero) {
    std::vector<decltype(zero)> elements(sizeOf(kind, storage));
    if (!elements.empty())
      copyBytes(kind, elements.data(), dataOf(kind, storage), elements.size() * sizeof zero);
    return std::vector<Number>(elements.begin(), elements.end());
  });
}

} // namespace rows
