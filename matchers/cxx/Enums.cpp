// C computes with an enum as with an unsigned int. C++ makes an int of it, and cannot step it.
#include "matchers/cxx/Repairs.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Arithmetic : Request {
  static constexpr StringRef Kind = "cxx/enum";
};

bool isUnsignedEnum(const Expr *value) {
  value = value->IgnoreParenImpCasts();
  const EnumDecl *type = value->getType()->getAsEnumDecl();
  return type && !value->refersToBitField() &&
         type->getPromotionType()->isSpecificBuiltinType(BuiltinType::UInt);
}

/// Whether it is a path of plain names, which can be written twice.
bool isSimple(const Stmt *code) {
  return code->getBeginLoc().isFileID() &&
         (isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ImplicitCastExpr, ParenExpr,
              IntegerLiteral>(code) ||
          (isa<UnaryOperator>(code) && cast<UnaryOperator>(code)->getOpcode() == UO_Deref)) &&
         llvm::all_of(code->children(), isSimple);
}

class Operators final : public Finder {
public:
  using Finder::Finder;

  bool VisitUnaryOperator(const UnaryOperator *operation) override {
    const Expr &operand = *operation->getSubExpr();
    if (operation->isIncrementDecrementOp() &&
        (operand.getType()->isEnumeralType() || operand.getType()->isBooleanType()))
      update(*operation, operand, operation->isIncrementOp() ? "+" : "-", nullptr,
             operation->isPostfix() && !isDiscarded(*operation));
    if (llvm::is_contained({UO_Minus, UO_Not}, operation->getOpcode()) && isUnsignedEnum(&operand))
      keepUnsigned(operand);
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    const Expr *left = operation->getLHS(), *right = operation->getRHS();
    if (operation->isCompoundAssignmentOp() && left->getType()->isEnumeralType())
      update(*operation, *left, operation->getOpcodeStr().drop_back(), right, false);
    // The sign shows only if a negative int comes into it.
    bool isOnUnsigned = ast.hasSameType(left->getType(), ast.UnsignedIntTy) &&
                        (operation->isAdditiveOp() || operation->isMultiplicativeOp() ||
                         operation->isRelationalOp());
    for (auto [side, other] : {std::pair(left, right), std::pair(right, left)})
      if (isOnUnsigned && isUnsignedEnum(side) &&
          (operation->getOpcode() == BO_Sub || mayBeNegative(*other)))
        keepUnsigned(*side);
    return true;
  }

private:
  bool mayBeNegative(const Expr &value) const {
    const Expr &written = *value.IgnoreParenImpCasts();
    std::optional<llvm::APSInt> constant = written.getIntegerConstantExpr(ast);
    return constant ? constant->isNegative() : written.getType()->isSignedIntegerType();
  }

  void keepUnsigned(const Expr &value) {
    if (std::optional<Extent> place = spellingOf(value.IgnoreParenImpCasts()->getSourceRange()))
      request<Arithmetic>(*place, {Repair::exact("C computed with this enum as an unsigned int")
                                       .rewrite(place->range, "(unsigned)$0")});
  }

  /// With no `amount`, it is 1.
  void update(const Expr &operation, const Expr &target, StringRef symbol, const Expr *amount,
              bool givesOldValue) {
    for (const Extent &whole : spellingsOf(unit, operation.getSourceRange())) {
      std::optional<Range> left = partOf(whole, target.getSourceRange());
      std::optional<Range> right = amount ? partOf(whole, amount->getSourceRange()) : left;
      if (!left || !right)
        continue;
      llvm::SmallVector<Range> operands = {*left};
      if (amount)
        operands.push_back(*right);
      std::string by = (" " + symbol + (amount ? " $1" : " 1")).str(),
                  type = nameOf(target.getType());
      Repair repair = Repair::exact("C++ has no such operator for this type, so it is spelled out");
      if (isSimple(&target) && !type.empty() && !givesOldValue)
        repair.rewrite(whole.range, operands,
                       (llvm::Twine("$0 = (") + type + ")($0" + by + ")").str());
      else if (givesOldValue)
        repair.need(Helpers).rewrite(whole.range, operands,
                                     "aten_compat::post_add($0, " + Twine(symbol == "+" ? 1 : -1) +
                                         ")");
      else
        repair.need(Helpers).rewrite(whole.range, operands,
                                     "aten_compat::update($0, " + Twine(amount ? "$1" : "1") +
                                         ", [](auto a, auto b) { return a " + symbol + " b; })");
      return request<Arithmetic>(whole, {repair});
    }
  }
};

Rule enumRule() {
  return {.name = "cxx/enum",
          .phase = Phase::Language,
          .summary = "Keeps C's arithmetic on enums.",
          .why = "C++ has no ++ or += for an enum. It also computes with one as an int, where C "
                 "took an unsigned int.",
          .before = "mode++;",
          .after = "mode = (Mode)(mode + 1);",
          .observe = observeC<Operators>,
          .propose = repairAll<Arithmetic>};
}

const Registration Rules{enumRule};

} // namespace
} // namespace thcm::cxx
