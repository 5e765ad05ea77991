// What the observers of the stable target ask about PyTorch's own declarations.
#pragma once

#include "matchers/core/Source.h"

#include "clang/AST/Expr.h"

namespace thcm::stable {

enum class Home {
  Elsewhere,
  /// ATen, c10, the C++ front end and pybind11.
  Unstable,
  /// The stable ABI, and the API that is only headers.
  Stable,
};

Home homeOf(const clang::SourceManager &sources, clang::SourceLocation place);
Home homeOf(const clang::Decl &decl);

/// As the tables have it. `c10` and `torch` are spelled `at`, and TensorBase is Tensor.
std::string tableName(const clang::NamedDecl &decl);

/// Whether `type`, or what it refers to, is a class of that name, or a specialisation of one.
bool isClass(clang::QualType type, StringRef name);
inline bool isTensor(clang::QualType type) {
  return isClass(type, "Tensor") || isClass(type, "TensorBase");
}

/// For an operator's C++ function or method: "view(Tensor(a) self, SymInt[] size) -> Tensor(a)".
/// Empty for one that is written by hand.
StringRef schemaOf(const clang::FunctionDecl &function);

/// The operator that a function or a C++ operator stands for: `+=` is "add_".
std::string operationOf(const clang::CallExpr &call);
/// Whether a call of PyTorch's changes its first operand.
bool isInPlace(const clang::CallExpr &call);
/// The object, if any, and the arguments that are written out.
llvm::SmallVector<const clang::Expr *> operandsOf(const clang::CallExpr &call);

/// What the units of a module agree on for one of the tree's functions.
std::string keyOf(const clang::FunctionDecl &function);

} // namespace thcm::stable
