// Finds the names that a unit knows only because PyTorch's headers were precompiled for it.
#pragma once

#include "matchers/core/ParsedUnit.h"
#include "matchers/include/Lack.h"
#include "tool/frontend/IncludeGraph.h"

namespace thcm {

class UnincludedFinder {
public:
  UnincludedFinder(const ParsedUnit &unit, const IncludeGraph &preamble)
      : unit(unit), preamble(preamble) {}

  void watch(clang::Preprocessor &preprocessor);
  /// Call it once the unit is parsed. It gives the first use in each file of each header.
  std::vector<include::Lack> lacks() const;

  struct MacroUse {
    clang::SourceLocation use, definition;
    StringRef name;
  };

private:
  const ParsedUnit &unit;
  const IncludeGraph &preamble;
  IncludeGraph own;
  std::vector<MacroUse> macros;
};

} // namespace thcm
