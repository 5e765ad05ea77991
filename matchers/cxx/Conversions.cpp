// The conversions that C makes by itself and C++ does not. A cast spells each out.
#include "matchers/cxx/Repairs.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Cast : Request {
  static constexpr StringRef Kind = "cxx/conversion";
};

/// C++ overloads these, so that they give a pointer to const for one.
constexpr StringRef Searches[] = {"index",     "memchr", "memrchr", "rindex",  "strcasestr",
                                  "strchrnul", "strchr", "strpbrk", "strrchr", "strstr"};

bool pointsToConstInCxx(const Expr *value) {
  value = value->IgnoreParenImpCasts();
  if (const auto *choice = dyn_cast<ConditionalOperator>(value))
    return pointsToConstInCxx(choice->getTrueExpr()) || pointsToConstInCxx(choice->getFalseExpr());
  if (const auto *binary = dyn_cast<BinaryOperator>(value); binary && !binary->isAssignmentOp())
    return pointsToConstInCxx(binary->isCommaOp() ? binary->getRHS() : binary->getLHS());
  if (const auto *call = dyn_cast<CallExpr>(value); call && call->getDirectCallee())
    if (call->getNumArgs() > 0 && is_contained(Searches, call->getDirectCallee()->getName()))
      return pointsToConstInCxx(call->getArg(0));
  QualType type = value->getType();
  return isa<StringLiteral, PredefinedExpr>(value) ||
         (type->isPointerType() ? type->getPointeeType() : type).isConstQualified();
}

/// In C an enumerator is an int.
bool hasEnumType(const Expr *value, const EnumDecl *wanted) {
  value = value->IgnoreParenImpCasts();
  if (const auto *choice = dyn_cast<ConditionalOperator>(value))
    return hasEnumType(choice->getTrueExpr(), wanted) &&
           hasEnumType(choice->getFalseExpr(), wanted);
  const EnumConstantDecl *constant = value->getEnumConstantDecl();
  return constant ? constant->getDeclContext() == wanted
                  : value->getType()->getAsEnumDecl() == wanted;
}

class Conversions final : public Finder {
public:
  using Finder::Finder;

  bool VisitVarDecl(const VarDecl *variable) override {
    if (const Expr *value = variable->getInit())
      check(*value, {variable, variable->getLocation()});
    return true;
  }

  bool VisitReturnStmt(const ReturnStmt *statement) override {
    if (const Expr *value = statement->getRetValue())
      check(*value, {});
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    QualType callee = call->getCallee()->getType()->getPointeeType();
    const auto *prototype = callee.isNull() ? nullptr : callee->getAs<FunctionProtoType>();
    for (auto [index, argument] : llvm::enumerate(call->arguments()))
      // A parameter with a variable size becomes a void *.
      if (prototype && index < prototype->getNumParams() &&
          !prototype->getParamType(index)->isVariablyModifiedType())
        check(*argument, {});
    return true;
  }

  bool VisitInitListExpr(const InitListExpr *list) override {
    for (const Expr *value : (list->isSemanticForm() ? list : list->getSemanticForm())->inits())
      if (const auto *inner = dyn_cast_or_null<InitListExpr>(value))
        VisitInitListExpr(inner);
      else if (value)
        check(*value, {.isInBraces = true});
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    const Expr *left = operation->getLHS(), *right = operation->getRHS();
    if (operation->getOpcode() == BO_Assign)
      check(*right, {dyn_cast_or_null<DeclaratorDecl>(left->getReferencedDeclOfCallee()),
                     left->getSourceRange()});
    for (const Expr *side : {left, right}) {
      QualType type = side->getType();
      if (operation->isComparisonOp() && type->isPointerType() && isIncomparable(*side))
        check(*side, {});
      if (operation->isRelationalOp() && type->isPointerType() &&
          isa<IntegerLiteral>(side->IgnoreParenImpCasts()) && !needsCast(*side, {}))
        castTo(*side, "void *");
      if (operation->isAdditiveOp() && type->isVoidPointerType())
        castTo(*side, type->getPointeeType().isConstQualified() ? "const char *" : "char *");
    }
    if (operation->isCompoundAssignmentOp() && left->getType()->isVoidPointerType())
      castTo(*left, "char *&");
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *operation) override {
    if (operation->isIncrementDecrementOp() && operation->getType()->isVoidPointerType())
      castTo(*operation->getSubExpr(), "char *&");
    return true;
  }

  bool VisitCStyleCastExpr(const CStyleCastExpr *cast) override {
    if (cast->getCastKind() == CK_PointerToIntegral && isNarrowerThanPointer(cast->getType()))
      castTo(*cast->getSubExpr(), "long");
    return true;
  }

private:
  /// Where a value goes.
  struct Target {
    const DeclaratorDecl *declaration = nullptr;
    /// An expression of the same type.
    SourceRange example;
    bool isInBraces = false;
  };

  QualType writtenType(const Expr &value) const {
    QualType type = value.IgnoreImpCasts()->getType();
    return type->isArrayType()      ? ast.getArrayDecayedType(type)
           : type->isFunctionType() ? ast.getPointerType(type)
                                    : type;
  }

  bool isNarrowerThanPointer(QualType type) const {
    return ast.getTypeSize(type) < ast.getTypeSize(ast.VoidPtrTy);
  }

  bool isIncomparable(const Expr &side) const {
    QualType from = writtenType(side);
    return !from->isPointerType() ||
           !(from->isVoidPointerType() || side.getType()->isVoidPointerType() ||
             ast.hasSameUnqualifiedType(from->getPointeeType(), side.getType()->getPointeeType()));
  }

  bool convertsPointer(const Expr &value, QualType from, QualType to) const {
    const Expr &bare = *value.IgnoreParenImpCasts();
    // C++ has only 0 and the library's NULL.
    if (bare.isNullPointerConstant(ast, Expr::NPC_NeverValueDependent))
      return !isa<IntegerLiteral>(bare) && unit.spelled(bare.getBeginLoc()) &&
             !ast.hasSameUnqualifiedType(from, to);
    if (!from->isPointerType())
      return true;
    QualType source = from->getPointeeType(), target = to->getPointeeType();
    // g++ still lets a literal go straight to a char *.
    bool isPardoned = isa<StringLiteral>(bare) && ast.hasSameType(source, target);
    if (!target.isConstQualified() && !isPardoned && pointsToConstInCxx(&bare))
      return true;
    return (source.isVolatileQualified() && !target.isVolatileQualified()) ||
           (target->isVoidType() ? source->isFunctionType()
                                 : !ast.hasSameUnqualifiedType(source, target));
  }

  bool narrows(const Expr &value, QualType from, QualType to) const {
    if (!from->isRealType() || !to->isRealType())
      return false;
    const Expr &written = *value.IgnoreImpCasts();
    if (from->isFloatingType()) {
      llvm::APFloat before(0.0), after(0.0);
      bool staysFinite = written.EvaluateAsFloat(before, ast) &&
                         value.EvaluateAsFloat(after, ast) && before.isFinite() == after.isFinite();
      return to->isIntegerType() || (ast.getFloatingTypeOrder(from, to) > 0 && !staysFinite);
    }
    std::optional<llvm::APSInt> constant = written.getIntegerConstantExpr(ast);
    if (to->isFloatingType())
      return !constant ||
             llvm::APFloat(ast.getFloatTypeSemantics(to))
                     .convertFromAPInt(*constant, constant->isSigned(),
                                       llvm::APFloat::rmNearestTiesToEven) != llvm::APFloat::opOK;
    if (std::optional<llvm::APSInt> converted = value.getIntegerConstantExpr(ast);
        constant && converted)
      return !llvm::APSInt::isSameValue(*constant, *converted);
    if (from->isEnumeralType())
      return ast.getIntWidth(to) < ast.getIntWidth(from);
    bool wasSigned = from->isSignedIntegerType(), isSigned = to->isSignedIntegerType();
    return (wasSigned && !isSigned) ||
           ast.getIntWidth(to) - isSigned < ast.getIntWidth(from) - wasSigned;
  }

  bool needsCast(const Expr &value, const Target &target) const {
    QualType from = writtenType(value), to = value.getType();
    if (to->isVoidType())
      return !from->isVoidType();
    if (to->isPointerType())
      return convertsPointer(value, from, to);
    if (to->isEnumeralType())
      return !hasEnumType(&value, to->getAsEnumDecl());
    if (from->isPointerType())
      return !to->isBooleanType() || target.isInBraces;
    return target.isInBraces && narrows(value, from, to);
  }

  /// The ways to write the type of `value`, for code that is compiled with several.
  std::vector<std::string> namesFor(const Expr &value, const Target &target,
                                    const Extent &place) const {
    QualType type = value.getType();
    std::vector<std::string> names = {nameOf(type)};
    // TH's `real` and `accreal` are macros.
    QualType element = type->isPointerType() ? type->getPointeeType() : type;
    if (place.file->isGeneric() && element->isBuiltinType()) {
      SourceLocation written =
          target.declaration ? target.declaration->getTypeSpecStartLoc() : SourceLocation();
      StringRef macro =
          written.isMacroID()
              ? Lexer::getImmediateMacroName(written, ast.getSourceManager(), ast.getLangOpts())
              : "real";
      names.push_back((macro + (type->isPointerType() ? " *" : "")).str());
    }
    for (const Extent &example : spellingsOf(unit, target.example))
      if (example.file == place.file && directiveAt(example) == directiveAt(place) &&
          example.range.end <= place.range.begin)
        names.push_back(("__typeof__(" + example.file->slice(example.range) + ")").str());
    llvm::erase(names, "");
    return names;
  }

  void check(const Expr &value, const Target &target) {
    QualType to = value.getType();
    if (value.containsErrors() || isa<InitListExpr, ImplicitValueInitExpr, NoInitExpr>(value) ||
        !(to->isScalarType() || to->isVoidType()) || isLegacyTensor(to) ||
        isLegacyTensor(writtenType(value)))
      return;
    bool isNeeded = needsCast(value, target);
    // A cast in a macro's body must suit the macro's other uses too.
    if (!isNeeded && !value.getBeginLoc().isMacroID())
      return;
    std::optional<Extent> place = placeToEdit(unit, value);
    if (!place) {
      if (isNeeded && unit.spelled(value.getExprLoc()))
        giveUp<Cast>(value.getExprLoc(), "C converted this by itself, across a macro; cast it");
      return;
    }
    bool truncates = writtenType(value)->isPointerType() && to->isIntegerType() &&
                     !to->isBooleanType() && isNarrowerThanPointer(to);
    std::vector<Repair> options;
    for (const std::string &type : namesFor(value, target, *place))
      options.push_back(Repair::exact("C converted this to " + type + " by itself")
                            .rewrite(place->range, "(" + type + (truncates ? ")(long)$0" : ")$0")));
    if (options.empty())
      options.push_back(Repair::manual("C converted this by itself, to a type that has no name "
                                       "here; name the type, and cast to it"));
    request<Cast>(*place, std::move(options), isNeeded);
  }

  /// For an operand that C++ refuses as it is.
  void castTo(const Expr &operand, StringRef type) {
    if (std::optional<Extent> place = placeToEdit(unit, operand))
      request<Cast>(*place, {Repair::exact("C took this for a " + type.rtrim('&') + " by itself")
                                 .rewrite(place->range, "(" + type + ")$0")});
  }
};

Rule conversionRule() {
  return {.name = "cxx/conversion",
          .phase = Phase::Language,
          .summary = "Spells out the conversions that only C makes by itself.",
          .why =
              "C++ does not convert from void *, drop a const, make an enum of an int, or narrow "
              "a number between braces.",
          .before = "float *row = malloc(n * sizeof(float));",
          .after = "float *row = (float *)malloc(n * sizeof(float));",
          .observe = observeC<Conversions>,
          .propose = repairAll<Cast>};
}

const Registration Rules{conversionRule};

} // namespace
} // namespace thcm::cxx
