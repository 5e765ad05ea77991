// --target stable: a second pass, over the tree as its port to ATen leaves it.
#pragma once

#include "tool/Port.h"

namespace thcm {

/// Whether `rule` belongs to this pass, and so is selected by the target and never by its name.
inline bool isForStableTarget(const Rule &rule) { return rule.family() == "stable"; }

inline void addStableRules(RuleSet &rules) {
  rules.insert_range(
      llvm::make_pointer_range(llvm::make_filter_range(allRules(), isForStableTarget)));
}

/// Moves each module of the ported tree that can go whole to the stable ABI, by `options.rules`.
Error retarget(Port &port, const PortOptions &options);

} // namespace thcm
