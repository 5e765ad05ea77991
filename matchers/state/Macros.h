// A macro of the tree's may take the state only to pass it on to THC.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::state {

class Macros {
public:
  /// `isRemoved` says whether the token at a place will be gone.
  Macros(const RuleContext &context, std::function<bool(const Location &)> isRemoved);

  /// Whether the token will be gone, or is the argument for a parameter that will have no use.
  bool isGone(const Location &use) const { return isGone(use, 0); }

  /// A finding for each such parameter that one of `states` is given to.
  std::vector<Finding> removals(ArrayRef<Location> states) const;

private:
  /// A macro's name, and a place in its list.
  using Parameter = std::pair<StringRef, size_t>;

  std::optional<Parameter> parameterFor(const Location &argument) const;
  /// Where the bodies of all the macro's definitions use it.
  std::vector<Location> usesOf(Parameter parameter) const;
  bool isGone(const Location &use, int depth) const;

  const RuleContext &context;
  std::function<bool(const Location &)> isRemoved;
  /// Each definition's parameter list, read as a call.
  llvm::StringMap<std::vector<Call>> definitions;
};

} // namespace thcm::state
