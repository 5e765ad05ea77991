// What C does by itself and C++ does not, or does differently. A cast spells each out.
#include "matchers/core/ParsedUnit.h"
#include "matchers/cxx/Files.h"
#include "matchers/tensor/Ast.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace thcm::cxx {
namespace {

using namespace clang;

/// At the start of an expression that C converted.
struct Conversion {
  static constexpr StringRef Kind = "cxx/conversion";
  /// Where its last token starts.
  unsigned last;
  std::string type;
  /// Whether it binds more loosely than a cast.
  bool needsParentheses;
  /// The maths function that it is an argument of, if any.
  std::string function;
  void fields(auto &visit) { visit(last, type, needsParentheses, function); }
};

// C has these for double alone. On a float the first kind gives the same value in either precision.
constexpr StringRef ExactFunctions[] = {"ceil", "fabs",  "floor", "fmax",      "fmin",    "fmod",
                                        "rint", "round", "trunc", "nearbyint", "copysign"};
constexpr StringRef RoundingFunctions[] = {
    "acos", "acosh", "asin", "asinh", "atan",  "atan2", "atanh",  "cbrt",   "cos",   "cosh",
    "erf",  "erfc",  "exp",  "exp2",  "expm1", "hypot", "lgamma", "log",    "log10", "log1p",
    "log2", "pow",   "sin",  "sinh",  "sqrt",  "tan",   "tanh",   "tgamma", "ldexp", "fma"};

class ConversionFinder final : public ConstDynamicRecursiveASTVisitor {
public:
  ConversionFinder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts) {}

  bool VisitCastExpr(const CastExpr *cast) override {
    const Expr *from = cast->getSubExpr();
    if (cast->getCastKind() != CK_NoOp && cast->getType()->isArithmeticType())
      converted.insert(from->IgnoreParens());
    if (isa<ImplicitCastExpr>(cast) && isOnlyForC(*cast))
      add(*from, cast->getType().getAsString(unit.ast().getPrintingPolicy()));
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || call->getNumArgs() == 0 || unit.spelled(callee->getFirstDecl()->getLocation()) ||
        call->getCallee()->getExprLoc().isInvalid())
      return true;
    StringRef name = callee->getName();
    auto isFloat = [&](const Expr *argument) {
      return argument->IgnoreParenImpCasts()->getType()->isSpecificBuiltinType(BuiltinType::Float);
    };
    const Expr &first = *call->getArg(0)->IgnoreImpCasts();
    bool differs = llvm::is_contained(RoundingFunctions, name) ||
                   (llvm::is_contained(ExactFunctions, name) && !converted.contains(call));
    if (differs && isFloat(&first) && (name == "ldexp" || llvm::all_of(call->arguments(), isFloat)))
      add(first, "double", name);
    if (name == "abs" && !unit.ast().hasSameUnqualifiedType(first.getType(), unit.ast().IntTy) &&
        !unit.ast().isPromotableIntegerType(first.getType()))
      add(first, "int", name);
    return true;
  }

  // A comparison converts its operands to each other in both languages.
  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    if (operation->isComparisonOp())
      compared.insert_range(std::array{operation->getLHS(), operation->getRHS()});
    return true;
  }

private:
  bool isOnlyForC(const CastExpr &cast) const {
    QualType to = cast.getType(), from = cast.getSubExpr()->getType();
    if (compared.contains(&cast))
      return false;
    if (to->isEnumeralType()) {
      // In C an enumerator is an int.
      const auto *use = dyn_cast<DeclRefExpr>(cast.getSubExpr()->IgnoreParenImpCasts());
      return cast.getCastKind() == CK_IntegralCast &&
             !(use && isa<EnumConstantDecl>(use->getDecl()));
    }
    if (!to->isPointerType() || !from->isPointerType() || !tensor::tensorTypeOf(to).empty() ||
        !tensor::tensorTypeOf(from).empty() ||
        cast.getSubExpr()->isNullPointerConstant(unit.ast(), Expr::NPC_NeverValueDependent))
      return false;
    bool dropsConst =
        from->getPointeeType().isConstQualified() && !to->getPointeeType().isConstQualified();
    return dropsConst || (cast.getCastKind() == CK_BitCast && !to->isVoidPointerType());
  }

  void add(const Expr &expression, std::string type, StringRef function = "") {
    // Where the whole of it is a macro's use, or lies in one macro's body or argument.
    CharSourceRange range =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(expression.getSourceRange()),
                                 unit.ast().getSourceManager(), unit.ast().getLangOpts());
    auto begin = unit.spelled(range.isValid() ? range.getBegin() : expression.getBeginLoc());
    auto last = unit.spelled(range.isValid() ? range.getEnd().getLocWithOffset(-1)
                                             : expression.getEndLoc());
    bool isLoose = isa<BinaryOperator, AbstractConditionalOperator>(expression.IgnoreImpCasts());
    if (begin && last && begin->file == last->file && *begin <= *last)
      facts.add(*begin, Conversion{last->offset, std::move(type), isLoose, function.str()});
  }

  const ParsedUnit &unit;
  Facts &facts;
  llvm::DenseSet<const Expr *> converted, compared;
};

void observe(const ParsedUnit &unit, Facts &facts) {
  if (!unit.ast().getLangOpts().CPlusPlus)
    ConversionFinder(unit, facts).TraverseAST(unit.ast());
}

Finding port(const SourceFile &file, unsigned begin, ArrayRef<Conversion> instances) {
  const Conversion &first = instances.front();
  Range expression{begin, file.tokens[file.tokenAt(first.last)].end};
  Finding finding{.file = file.path, .range = {begin, begin}, .group = TreeWide};
  std::string type = first.type;
  if (file.isGeneric() && instances.size() > 1)
    type = "real *";
  else if (instances.size() > 1)
    return finding.manual("C converts this to several types, and C++ to none; cast it");
  finding.wrap(expression, "(" + type + (first.needsParentheses ? ")(" : ")"),
               first.needsParentheses ? ")" : "");
  if (first.function == "abs")
    return finding.exact("C's abs takes an int, so the cast keeps that; fabs may have been meant");
  if (!first.function.empty())
    return finding.exact("keeps " + first.function + " in double precision, as C computed it");
  return finding.exact("C converted this to " + type + " by itself");
}

auto casts(bool ofMaths) {
  return [ofMaths](RuleContext &context) {
    auto files = filesLeavingC(context);
    for (const Location &where : context.facts().places<Conversion>()) {
      std::vector<Conversion> instances = context.facts().at<Conversion>(where);
      std::erase_if(instances, [&](auto &one) { return one.function.empty() == ofMaths; });
      const SourceFile &file = context.tree().file(where.file);
      bool isGone = where.offset > 0 && context.isEdited({where.file, where.offset - 1}) &&
                    context.isEdited(where);
      if (files.contains(&file) && !instances.empty() && !isGone)
        context.report(port(file, where.offset, instances));
    }
  };
}

} // namespace

static Rule conversionRule() {
  return {.name = "cxx/conversion",
          .phase = Phase::Language,
          .summary =
              "Spells out the conversions of pointers and enums that only C makes by itself.",
          .why = "C++ does not convert from void *, drop a const, or make an enum of an int.",
          .before = "float *row = malloc(n * sizeof(float));",
          .after = "float *row = (float *)malloc(n * sizeof(float));",
          .observe = observe,
          .propose = casts(false)};
}

static Rule mathRule() {
  return {.name = "cxx/math",
          .phase = Phase::Language,
          .summary = "Keeps the precision that C's maths functions had.",
          .why = "In C, exp and its kin take a double, and abs an int. C++ picks the overload for "
                 "the argument, so exp of a float turns single precision, and abs(-0.7f) goes from "
                 "0 to 0.7.",
          .before = "y = 1 / (1 + exp(-x));",
          .after = "y = 1 / (1 + exp((double)-x));",
          .limits = "floor and its kin get no cast where their result is converted at once.",
          .observe = observe,
          .propose = casts(true)};
}

static const Registration Rules{conversionRule, mathRule};

} // namespace thcm::cxx
