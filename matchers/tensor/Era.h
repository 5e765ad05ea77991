// Which TH a tree was written for, where one name had several meanings.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::tensor {

struct Era {
  unsigned year = 2017;
  /// What shows it. Empty if nothing does.
  std::string evidence;

  bool isKnown() const { return !evidence.empty(); }
  /// Whether THC's functions take a THCState first.
  bool hasState() const { return year > 2014; }
  /// Whether operands broadcast and a size may be 0. Before, they paired by count, and a shape
  /// ended at its first size of 0 or less.
  bool isLikeAten() const { return year >= 2018; }
};

Era eraOf(const RuleContext &context);

} // namespace thcm::tensor
