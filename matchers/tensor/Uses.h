// What only the compiler can tell about a tensor pointer: where it is treated as a pointer.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::tensor {

/// At the name of a field of a tensor or a storage.
struct FieldUse {
  static constexpr StringRef Kind = "tensor/field";
  /// Such as "THFloatStorage".
  std::string type;
  void fields(auto &visit) { visit(type); }
};

struct PointerUse {
  static constexpr StringRef Kind = "tensor/pointer";
  enum Role {
    /// At the last token of a tensor that is used as a condition.
    Test,
    /// At a null pointer that is given where a tensor is wanted, or that a local variable starts
    /// as.
    Null,
    NullInitializer,
    /// At the `==` or `!=` between a tensor and a null pointer, or between two tensors.
    NullFirst,
    NullSecond,
    Comparison,
    StorageComparison,
    /// At `Call::key`: the call's tensor is not of the function's type, which C lets pass.
    Mistyped,
  } role;
  /// The tensor or the null pointer, or both sides of a comparison.
  Range left, right;
  void fields(auto &visit) { visit(role, left, right); }
};

/// Where a value would not keep a tensor alive as the pointer did.
struct Escape {
  static constexpr StringRef Kind = "tensor/escape";
  /// Names the variable.
  std::string why;
  void fields(auto &visit) { visit(why); }
};

void observeTensors(const ParsedUnit &unit, Facts &facts);

} // namespace thcm::tensor
