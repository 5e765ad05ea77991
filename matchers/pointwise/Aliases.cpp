#include "matchers/pointwise/Aliases.h"

#include "clang/AST/ExprCXX.h"

namespace thcm::pointwise {
namespace {

using namespace clang;

/// Whether `pointer` leads to the functor or a local variable, which no tensor can hold.
bool isLocal(const Expr &pointer) {
  const Expr *bare = pointer.IgnoreParenImpCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(bare))
    return address->getOpcode() == UO_AddrOf && isa<DeclRefExpr>(address->getSubExpr());
  return isa<CXXThisExpr>(bare) || !bare->getType()->isPointerType();
}

bool isZero(const Expr &index) {
  const auto *literal = dyn_cast<IntegerLiteral>(index.IgnoreParenImpCasts());
  return literal && literal->getValue().isZero();
}

std::optional<Alias> reshape(std::optional<Alias> alias, Form from, Form to) {
  if (!alias || alias->form != from)
    return std::nullopt;
  alias->form = to;
  return alias;
}

} // namespace

bool Aliases::bind(const VarDecl &variable, Alias value) {
  QualType type = variable.getType();
  if (value.form == Form::Pointer && type.getNonReferenceType()->isPointerType())
    value.form = Form::PointerVariable;
  else if (value.form != Form::Element || !type->isReferenceType())
    return false;
  variables[&variable] = value;
  return true;
}

std::optional<Alias> Aliases::of(const Expr *expr) const {
  std::optional<Alias> alias = expr ? derive(*expr->IgnoreParens()) : std::nullopt;
  if (alias) {
    QualType type =
        alias->form == Form::Element ? expr->getType() : expr->getType()->getPointeeType();
    alias->isConst = !type.isNull() && type.isConstQualified();
  }
  return alias;
}

std::optional<Alias> Aliases::ofArgument(const Expr &expr) const {
  if (std::optional<Alias> alias = of(&expr))
    return alias;
  if (!expr.getType()->isPointerType() || isLocal(expr))
    return std::nullopt;
  return Alias{OtherMemory, Form::Pointer, false,
               expr.getType()->getPointeeType().isConstQualified()};
}

bool Aliases::passesOn(const Stmt &node, Alias child) const {
  std::optional<Alias> result = of(dyn_cast<Expr>(&node));
  return result && (result->operands & child.operands) == child.operands;
}

std::optional<Alias> Aliases::pointee(const Expr &pointer) const {
  return reshape(ofArgument(pointer), Form::Pointer, Form::Element);
}

std::optional<Alias> Aliases::either(llvm::ArrayRef<const Expr *> choices) const {
  Alias any{0, Form::Element, false};
  for (const Expr *choice : choices)
    if (std::optional<Alias> alias = of(choice); alias && alias->form == Form::Element)
      any.operands |= alias->operands;
  return any.operands ? std::optional(any) : std::nullopt;
}

std::optional<Alias> Aliases::derive(const Expr &expr) const {
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr)) {
    auto found = variables.find(dyn_cast<VarDecl>(name->getDecl()));
    return found == variables.end() ? std::nullopt : std::optional(found->second);
  }
  if (const auto *full = dyn_cast<FullExpr>(&expr))
    return of(full->getSubExpr());
  if (const auto *cast = dyn_cast<CastExpr>(&expr)) {
    if (cast->getCastKind() == CK_LValueToRValue)
      return reshape(of(cast->getSubExpr()), Form::PointerVariable, Form::Pointer);
    return cast->getCastKind() == CK_NoOp ? of(cast->getSubExpr()) : std::nullopt;
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr)) {
    if (unary->getOpcode() == UO_Deref)
      return pointee(*unary->getSubExpr());
    if (unary->getOpcode() == UO_AddrOf)
      return reshape(of(unary->getSubExpr()), Form::Element, Form::Pointer);
    return unary->isPrefix() ? reshape(of(unary->getSubExpr()), Form::Element, Form::Element)
                             : std::nullopt;
  }
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr)) {
    std::optional<Alias> element = pointee(*subscript->getBase());
    bool isNeighbour = element && element->operands != OtherMemory && !isZero(*subscript->getIdx());
    return isNeighbour ? std::nullopt : element;
  }
  if (const auto *member = dyn_cast<MemberExpr>(&expr)) {
    std::optional<Alias> part =
        member->isArrow() ? pointee(*member->getBase()) : of(member->getBase());
    if (part)
      part->whole = false;
    return part;
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr)) {
    if (binary->isCommaOp())
      return of(binary->getRHS());
    return binary->isAssignmentOp() ? reshape(of(binary->getLHS()), Form::Element, Form::Element)
                                    : std::nullopt;
  }
  if (!expr.isGLValue())
    return std::nullopt;
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expr))
    return either({choice->getTrueExpr(), choice->getFalseExpr()});
  // A function that returns a reference, as std::max does, may return any of its arguments.
  if (const auto *call = dyn_cast<CallExpr>(&expr))
    return either({call->getArgs(), call->getNumArgs()});
  return std::nullopt;
}

} // namespace thcm::pointwise
