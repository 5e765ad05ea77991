// Works out what a functor's call operator does with each operand.
#pragma once

#include "matchers/core/ParsedUnit.h"

namespace clang {
class FunctionDecl;
class QualType;
} // namespace clang

namespace thcm::pointwise {

struct OperandAccess {
  /// Whether the value from before the call can be read.
  bool reads = false;
  bool mayWrite = false;
  /// Whether every path writes the whole element.
  bool mustWrite = false;

  /// Widens this to cover another instantiation of the same call.
  void join(const OperandAccess &other) {
    reads |= other.reads;
    mayWrite |= other.mayWrite;
    mustWrite &= other.mustWrite;
  }
  void fields(auto &visit) { visit(reads, mayWrite, mustWrite); }
};

struct FunctorAccess {
  std::vector<OperandAccess> operands;
  /// Why copies of the elements in registers will not do. Empty if they will.
  std::string needsAddresses;
  /// The built-in, such as threadIdx, that ties the result to the shape of the launch.
  std::string launchDependence;

  void fields(auto &visit) { visit(operands, needsAddresses, launchDependence); }
};

/// `call` takes one pointer to each of `elements`, or one reference. `bodies` receives the
/// functions that an operand reaches.
FunctorAccess analyzeAccess(const ParsedUnit &unit, const clang::FunctionDecl &call,
                            ArrayRef<clang::QualType> elements, bool byReference,
                            std::vector<const clang::FunctionDecl *> &bodies);

} // namespace thcm::pointwise
