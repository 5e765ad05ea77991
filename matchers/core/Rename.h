// Plain renames. Each is one row of the table in Renames.cpp, which feeds the rewriter and
// `explain`.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm {

struct Rename {
  StringRef rule, from, to;
  /// The header that declares `to`, unless the old name came with one that still does.
  StringRef header;
  /// Whether the first argument is the THCState, which goes.
  bool dropsState = false;
  /// Arguments to put first, with their comma.
  StringRef leading;
};

std::vector<Rename> renamesOf(StringRef rule);

/// Has the last word on a renamed mention. It returns false if the name is to be left alone.
using Refiner = bool (*)(const RuleContext &, const Mention &, Finding &);

/// Completes `rule` so that it carries out its rows of the table.
Rule withRenames(Rule rule, Refiner refine = nullptr);

} // namespace thcm
