#pragma once

#include "matchers/build/Script.h"

namespace thcm::stable {

/// The rule that says of each module whether it has moved.
constexpr StringRef ModuleRule = "stable/module";

/// At the start of a build script, for each of its calls.
struct PythonCall {
  static constexpr StringRef Kind = "stable/python-call";

  Range callee;
  std::vector<std::string> keywords;
  /// Takes one more keyword argument.
  build::Slot slot;

  void fields(auto &visit) { visit(callee, keywords, slot); }
};

} // namespace thcm::stable
