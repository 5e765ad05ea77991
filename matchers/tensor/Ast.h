// Recognises TH's tensors in the AST, for the family's observers.
#pragma once

#include "matchers/core/Ast.h"

namespace thcm::tensor {

/// The name of the tensor or storage struct that `type` points to, or else nothing.
StringRef tensorTypeOf(clang::QualType type);
/// Whether an object of this type has a tensor pointer in it, and so will need its constructor.
bool holdsTensor(clang::QualType type);

/// "newContiguous" for a call of THCudaTensor_newContiguous, or else nothing.
StringRef operationOf(const clang::Expr *expression);
/// The first tensor that `call` is given.
const clang::Expr *subjectOf(const clang::CallExpr &call);

} // namespace thcm::tensor
