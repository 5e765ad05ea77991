// Code that leaks a tensor may go on using its memory. A value frees it at the end of its scope.
#include "matchers/tensor/Ast.h"
#include "matchers/tensor/Uses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace thcm::tensor {
namespace {

using namespace clang;

const VarDecl *variableOf(const Expr *expression) {
  const auto *use =
      dyn_cast_or_null<DeclRefExpr>(expression ? expression->IgnoreParenCasts() : nullptr);
  return use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
}

/// The tensor whose `data` the pointer `value` is, or is an offset from.
const Expr *ownerOf(const Expr *value) {
  value = value ? value->IgnoreParenCasts() : nullptr;
  if (const auto *sum = dyn_cast_or_null<BinaryOperator>(value); sum && sum->isAdditiveOp())
    return ownerOf(sum->getLHS());
  return operationOf(value) == "data" ? subjectOf(*cast<CallExpr>(value)) : nullptr;
}

class Lifetimes final : public ConstDynamicRecursiveASTVisitor {
public:
  /// A tensor's data pointer is stored in `target`, which is null if that is no local variable.
  struct Loan {
    const VarDecl *target, *tensor;
    SourceLocation where;
  };

  std::vector<Loan> loans;
  std::vector<SourceLocation> temporaries;
  llvm::DenseSet<const VarDecl *> made, released;
  /// How many blocks are open around each local variable.
  llvm::DenseMap<const VarDecl *, int> depths;

  bool TraverseCompoundStmt(const CompoundStmt *block) override {
    ++depth;
    ConstDynamicRecursiveASTVisitor::TraverseCompoundStmt(block);
    --depth;
    return true;
  }

  bool VisitVarDecl(const VarDecl *variable) override {
    if (variable->hasLocalStorage())
      depths[variable] = std::max(depth, 1);
    assign(variable, variable->getInit());
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    if (operation->getOpcode() == BO_Assign)
      assign(variableOf(operation->getLHS()), operation->getRHS());
    return true;
  }

  bool VisitReturnStmt(const ReturnStmt *statement) override {
    assign(nullptr, statement->getRetValue());
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    if (operationOf(call).starts_with("free"))
      released.insert(variableOf(subjectOf(*call)));
    return true;
  }

private:
  void assign(const VarDecl *target, const Expr *value) {
    if (operationOf(value).starts_with("new"))
      made.insert(target);
    // Stored elsewhere or returned, a tensor has another holder.
    if (const VarDecl *source = variableOf(value); source && !depths.contains(target))
      released.insert(source);
    const Expr *owner = ownerOf(value);
    if (operationOf(owner).starts_with("new"))
      temporaries.push_back(value->getExprLoc());
    else if (const VarDecl *tensor = variableOf(owner))
      loans.push_back({target, tensor, value->getExprLoc()});
  }

  int depth = 0;
};

} // namespace

void findDanglingData(const ParsedUnit &unit, const FunctionDecl &function, Facts &facts) {
  Lifetimes lifetimes;
  lifetimes.TraverseDecl(&function);
  auto report = [&](SourceLocation loc, const Twine &tensor) {
    if (std::optional<Location> where = unit.expanded(loc))
      facts.add(*where,
                Escape{(tensor + " is never freed, and its data pointer outlives it").str()});
  };
  for (SourceLocation loc : lifetimes.temporaries)
    report(loc, "a tensor with no name");
  for (auto [target, tensor, where] : lifetimes.loans)
    if (lifetimes.made.contains(tensor) && !lifetimes.released.contains(tensor) &&
        lifetimes.depths.lookup(target) < lifetimes.depths.lookup(tensor))
      report(where, "'" + tensor->getName() + "'");
}

} // namespace thcm::tensor
