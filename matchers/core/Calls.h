// For the rules that port calls one by one.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm {

using CallPorter = std::function<Finding(const RuleContext &, const Mention &, const Call &)>;
/// A `propose` that ports each call of the rule's names. The census reports any other mention.
std::function<void(RuleContext &)> forEachCall(CallPorter port);
/// A `handles` for a few names.
std::function<bool(StringRef)> anyOf(std::vector<StringRef> names);

/// Reports as `manual` each call of one of the rule's names that no mention accounts for, because a
/// macro put the callee's name together or took it as an argument.
void reportHiddenCalls(RuleContext &context, llvm::function_ref<bool(StringRef)> handles,
                       const std::set<Location> &accounted, StringRef remedy);

} // namespace thcm
