// Asks GCC or nvcc about a unit that Clang rejects. They accept more, and the build uses them.
#pragma once

#include "tool/frontend/Parse.h"

namespace thcm {

struct CompileRequest {
  const Tree &tree;
  const Unit &unit;
  /// Its standard, macros and include folders, with the tree at its own root.
  std::vector<std::string> flags;
  StringRef cuda;
  unsigned seconds;
};

struct Compilation {
  bool isAccepted = false;
  /// The first one, if it is in the tree.
  std::optional<ParseError> error;

  void fields(auto &visit) { visit(isAccepted, error); }
};

/// Compiles a copy of the unit's files, as `tree` has them.
Compilation compile(const CompileRequest &request);

} // namespace thcm
