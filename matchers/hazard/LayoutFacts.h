// What each function assumes about the strides of its tensors, and where it hands them on.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::hazard {

/// Where a tensor's strides come from: a parameter, by its index, or one of these.
constexpr int Trusted = -1, Permuted = -2;

/// At a use that needs a contiguous tensor, which the function itself has not made sure of.
struct StrideUse {
  static constexpr StringRef Kind = "stride-use";

  /// Whether it is the `view` of a `*_like` tensor, and not a raw pointer.
  bool isView;
  std::string function;
  int origin;
  /// The variable, or the `*_like` function.
  std::string name;
  /// The closing parenthesis of the `*_like` call, if it has room for a memory format.
  Location likeEnd;

  void fields(auto &visit) { visit(isView, function, origin, name, likeEnd); }
};

/// At a call of one of the tree's functions, for each tensor that it passes.
struct Handover {
  static constexpr StringRef Kind = "handover";

  std::string caller;
  int origin;
  std::string callee;
  int parameter;

  void fields(auto &visit) { visit(caller, origin, callee, parameter); }
};

/// At a test of whether a parameter is contiguous.
struct ContiguityTest {
  static constexpr StringRef Kind = "contiguity-test";

  std::string function;
  int parameter;

  void fields(auto &visit) { visit(function, parameter); }
};

/// At an `m.def` that gives a function to Python.
struct Binding {
  static constexpr StringRef Kind = "binding";

  std::string function, name;
  unsigned parameters;

  void fields(auto &visit) { visit(function, name, parameters); }
};

void observeLayouts(const ParsedUnit &unit, Facts &facts);

} // namespace thcm::hazard
