#pragma once

#include "matchers/core/ParsedUnit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace thcm::stable {

/// Calls `handle` on each function that the tree defines, and on each instantiation in the place of
/// its template. A lambda is part of the function around it.
inline void
forEachFunction(const ParsedUnit &unit,
                llvm::function_ref<void(const clang::FunctionDecl &, const Location &)> handle) {
  struct Visitor final : clang::ConstDynamicRecursiveASTVisitor {
    Visitor(const ParsedUnit &unit, decltype(handle) handle) : unit(unit), handle(handle) {
      ShouldVisitTemplateInstantiations = true;
    }
    bool VisitFunctionDecl(const clang::FunctionDecl *function) override {
      const std::optional<Location> place = unit.expanded(function->getLocation());
      if (place && function->doesThisDeclarationHaveABody() && function->getBody() &&
          !function->isDependentContext() && !clang::isLambdaCallOperator(function))
        handle(*function, *place);
      return true;
    }
    const ParsedUnit &unit;
    llvm::function_ref<void(const clang::FunctionDecl &, const Location &)> handle;
  };
  Visitor(unit, handle).TraverseAST(unit.ast());
}

} // namespace thcm::stable
