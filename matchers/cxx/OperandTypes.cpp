// Some expressions are an int or a pointer in C, and something else in C++. Only the operators that
// look at a type can tell.
#include "matchers/cxx/Repairs.h"

#include "clang/AST/TypeLoc.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Promotion : Request {
  static constexpr StringRef Kind = "cxx/operand-type";
};

class Operands final : public Finder {
public:
  using Finder::Finder;

  bool VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *size) override {
    return size->isArgumentType() || check(size->getArgumentExpr());
  }
  bool VisitTypeOfExprTypeLoc(TypeOfExprTypeLoc type) override {
    return check(type.getUnderlyingExpr());
  }
  bool VisitVarDecl(const VarDecl *variable) override {
    return !variable->getType()->getContainedAutoType() || check(variable->getInit());
  }
  bool VisitGenericSelectionExpr(const GenericSelectionExpr *selection) override {
    return !selection->isExprPredicate() || check(selection->getControllingExpr());
  }

private:
  /// Whether C++ leaves `value` narrower than an int, or an array, where C has converted it.
  bool isUnpromoted(const Expr *value, bool isConverted) const {
    value = value->IgnoreParenImpCasts();
    if (const auto *binary = dyn_cast<BinaryOperator>(value); binary && !binary->isAssignmentOp())
      return binary->isComparisonOp() || binary->isLogicalOp() ||
             (binary->isCommaOp() &&
              (binary->getRHS()->IgnoreParenImpCasts()->getType()->isArrayType() ||
               isUnpromoted(binary->getRHS(), isConverted)));
    if (const auto *unary = dyn_cast<UnaryOperator>(value); unary && unary->getOpcode() == UO_LNot)
      return true;
    if (const auto *choice = dyn_cast<ConditionalOperator>(value))
      return isUnpromoted(choice->getTrueExpr(), true) &&
             isUnpromoted(choice->getFalseExpr(), true);
    // The library's macros: isnan and its kin, and true and false.
    if (value->getBeginLoc().isMacroID() && !unit.spelled(value->getBeginLoc()) &&
        isa<CallExpr, IntegerLiteral>(value) && ast.hasSameType(value->getType(), ast.IntTy))
      return true;
    QualType type = value->getType();
    return isa<CharacterLiteral>(value) || value->getEnumConstantDecl() ||
           (isConverted && (type->isArrayType() || ast.isPromotableIntegerType(type)));
  }

  bool check(const Expr *operand) {
    if (!operand || operand->containsErrors() || !isUnpromoted(operand, false))
      return true;
    // The plus changes nothing in C, so it suits every use of a macro's argument.
    std::optional<Extent> place = spellingOf(operand->IgnoreParenImpCasts()->getSourceRange());
    if (!place)
      place = spellingOf(operand->getSourceRange());
    if (place)
      request<Promotion>(*place, {Repair::exact("the plus gives this the type that it had in C")
                                      .rewrite(place->range, "+$0")});
    return true;
  }
};

Rule operandTypeRule() {
  return {.name = "cxx/operand-type",
          .phase = Phase::Language,
          .summary = "Keeps the type that sizeof, typeof and _Generic saw in C.",
          .why = "A character constant, a comparison and an enumerator are ints in C. In C++ they "
                 "are a char, a bool and an enum.",
          .before = "int width = sizeof('a');",
          .after = "int width = sizeof(+'a');",
          .observe = observeC<Operands>,
          .propose = repairAll<Promotion>};
}

const Registration Rules{operandTypeRule};

} // namespace
} // namespace thcm::cxx
