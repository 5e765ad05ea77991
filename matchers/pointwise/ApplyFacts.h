// Finds the apply calls in the AST, and what each one's functor does.
#pragma once

#include "matchers/pointwise/Access.h"

namespace clang {
class CallExpr;
} // namespace clang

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

/// Fills in what a `functor` does, if `call` gives it pointers or references to `elements`.
void describeFunctor(const ParsedUnit &unit, const clang::CallExpr &call, clang::QualType functor,
                     ArrayRef<clang::QualType> elements, bool byReference, ApplyFact &fact);
/// Adds `fact`, and asks for the branches that could change it to be parsed.
void record(const ParsedUnit &unit, const clang::CallExpr &call, ApplyFact fact, Facts &facts);

/// One description that holds for every instantiation of the call.
ApplyFact join(const Facts &facts, ArrayRef<ApplyFact> instances, size_t operands);
/// The runtime's mark for an operand that can be in registers.
StringRef markOf(const OperandAccess &operand);

} // namespace thcm::pointwise
