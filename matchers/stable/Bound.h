// The functions that a module gives to Python.
#pragma once

#include "matchers/core/Facts.h"

namespace thcm {
class ParsedUnit;
} // namespace thcm

namespace thcm::stable {

/// At the `def` of pybind11's `m.def("name", &function, ...)`.
struct Bound {
  static constexpr StringRef Kind = "stable/bound";

  struct Parameter {
    /// As a schema and Python spell them. The default is empty if there is none.
    std::string name, type, value;
    void fields(auto &visit) { visit(name, type, value); }
  };

  std::string name;
  Range function, doc;
  /// As `keyOf` gives it.
  std::string key;
  /// Whether it is called as torch.utils.ffi called it.
  bool isFfi = false;
  /// Whether its binding let other threads of Python run during a call.
  bool releasesGil = false;
  std::vector<Parameter> parameters;
  /// As a schema spells it.
  std::string result;
  /// If it cannot be an operator, what stands in the way.
  std::string obstacle;

  void fields(auto &visit) {
    visit(name, function, doc, key, isFfi, releasesGil, parameters, result, obstacle);
  }
};

/// Also gives each kernel of a TORCH_LIBRARY a `Use` that boxes it.
void observeBound(const ParsedUnit &unit, Facts &facts);

} // namespace thcm::stable
