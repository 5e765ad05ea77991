// Walks the tree's functions directly. The hazards look at every unit, and this costs them far
// less than matchers would.
#pragma once

#include "matchers/core/ParsedUnit.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace thcm::hazard {

/// Each host function with a body: templates as they are written, and as they are instantiated.
void forEachHostFunction(const ParsedUnit &unit,
                         llvm::function_ref<void(const clang::FunctionDecl &)> visit);

/// The statements and expressions of a function and of its lambdas, each after its parts.
void forEachNode(const clang::FunctionDecl &function,
                 llvm::function_ref<void(const clang::Stmt &)> visit);

} // namespace thcm::hazard
