// The tree's functions and global variables, and what each refers to.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::verification {

struct Parameter {
  std::string name;
  /// As the harness's table spells it.
  std::string type;

  void fields(auto &visit) { visit(name, type); }
};

/// A call to a function with a legacy name.
struct LegacyCall {
  /// See `Call::key`.
  Location key;
  /// That of its first tensor, such as "half".
  std::string dtype;

  void fields(auto &visit) { visit(key, dtype); }
};

/// One for each dtype of a generic file and for each instantiation of a template.
struct Definition {
  static constexpr StringRef Kind = "definition";

  std::string name;
  /// The linker's name. That of a definition which only its unit can see starts with the unit.
  std::string symbol;
  std::string unit;
  /// Where its name is written.
  Location where;
  std::vector<std::string> uses;
  std::vector<LegacyCall> calls;

  /// Why the harness cannot call it, to follow its name. If empty, the two below are filled in.
  std::string uncallable;
  std::string result;
  std::vector<Parameter> parameters;

  void fields(auto &visit) {
    visit(name, symbol, unit, where, uses, calls, uncallable, result, parameters);
  }
};

void observeDefinitions(const ParsedUnit &unit, Facts &facts);

} // namespace thcm::verification
