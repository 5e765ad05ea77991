// The rules that one run uses.
#pragma once

#include "matchers/core/Rule.h"
#include "tool/support/Error.h"

namespace thcm {

/// In the order of `allRules`.
struct RuleSet : llvm::SetVector<const Rule *> {
  /// --op.
  std::vector<std::string> operators;
  /// --era.
  std::optional<unsigned> era;
  /// --min-torch.
  Baseline baseline;

  /// The rule among these that makes `change`, or null.
  const Rule *making(Change change) const;
};

/// `only` and `skipped` hold names of rules or of families. An empty `only` means the default
/// rules.
Expected<RuleSet> selectRules(ArrayRef<std::string> only = {}, ArrayRef<std::string> skipped = {},
                              bool modernize = false);

/// Null if there is no such rule.
const Rule *findRule(StringRef name);

} // namespace thcm
