// Finds the apply calls in the AST, and what each one's functor does.
#pragma once

#include "matchers/pointwise/Access.h"

namespace thcm::pointwise {

struct ApplyForm {
  size_t operands;
  /// `CUDA_tensor_applyN`: it takes no state, and its functor takes references.
  bool isAten;
};

std::optional<ApplyForm> applyForm(StringRef name);
inline bool isApplyName(StringRef name) { return applyForm(name).has_value(); }

/// At `Call::key`, once for each different instantiation.
struct ApplyFact {
  static constexpr StringRef Kind = "pointwise/apply";

  size_t writtenArgs = 0;
  /// Whether the call's template arguments are the element types, and not the tensor types.
  bool namesElements = false;
  /// Each operand's element type, as the compiler prints it.
  std::vector<std::string> elements;
  /// How many elements of each operand the functor takes at once.
  long step = 1;
  /// Empty if no call operator fits the operands.
  FunctorAccess access;
  /// Inactive branches that could change what the functor does.
  std::vector<Location> hiddenBranches;

  void fields(auto &visit) {
    visit(writtenArgs, namesElements, elements, step, access, hiddenBranches);
  }
};

void observeApplyCalls(const ParsedUnit &unit, Facts &facts);

} // namespace thcm::pointwise
