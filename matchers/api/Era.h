// Which TH a tree was written for, where one name had several meanings.
#pragma once

#include "matchers/api/Row.h"
#include "matchers/core/Rule.h"

namespace thcm::api {

struct Era {
  /// The month whose meanings are taken.
  unsigned month = 201709;
  /// The months that the tree's signs leave open.
  Period possible = {201501};
  /// What shows it. Empty if nothing does.
  std::string evidence;
  /// Whether the tree is known to be for PyTorch, and not for Lua Torch.
  bool isPyTorch = false;

  /// Whether THC's functions take a THCState first.
  bool hasState() const { return month >= 201501; }
};

/// It reads the whole tree, so a rule asks once.
Era eraOf(const RuleContext &context);
/// `year` is --era. Signs are looked for in the files that `counts` accepts.
Era eraOf(const Tree &tree, std::optional<unsigned> year,
          llvm::function_ref<bool(const SourceFile &)> counts);

} // namespace thcm::api
