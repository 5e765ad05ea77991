// C has one exp, and C++ has one for each type.
#include "matchers/cxx/Files.h"
#include "matchers/cxx/Repairs.h"

#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Overloaded : Request {
  static constexpr StringRef Kind = "cxx/math";
};

/// On floats these give the same value in either precision.
constexpr StringRef Unrounded[] = {"ceil", "fabs",  "floor", "fmax",      "fmin",    "fmod",
                                   "rint", "round", "trunc", "nearbyint", "copysign"};

bool is(QualType type, BuiltinType::Kind kind) { return type->isSpecificBuiltinType(kind); }

class Calls final : public Finder {
public:
  using Finder::Finder;

  bool VisitCastExpr(const CastExpr *cast) override {
    if (cast->getCastKind() != CK_NoOp && cast->getType()->isArithmeticType())
      converted.insert(cast->getSubExpr()->IgnoreParens());
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || call->containsErrors())
      return true;
    called.insert(call->getCallee()->IgnoreParenImpCasts());
    if (isOverloaded(*callee) && call->getNumArgs() == callee->getNumParams())
      for (const Expr *argument : misleadingArguments(*call, *callee))
        cast(*call, *argument);
    unsigned builtin = callee->getBuiltinID();
    if ((builtin == Builtin::BI__builtin_isinf_sign || builtin == Builtin::BI__builtin_signbit) &&
        !isOnlyTested(*call))
      keepSign(*call, *callee);
    return true;
  }

  // With no type to convert it to, C++ cannot tell which function a name means.
  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    const auto *function = dyn_cast<FunctionDecl>(name->getDecl());
    if (function && !called.contains(name) && isOverloaded(*function) &&
        isa_and_present<ConditionalOperator, GenericSelectionExpr, CStyleCastExpr>(userOf(*name)))
      select(*name);
    return true;
  }

private:
  bool isOverloaded(const FunctionDecl &function) const {
    if (!function.getIdentifier() || function.hasBody() || function.param_empty())
      return false;
    unsigned builtin = function.getBuiltinID();
    const char *header = builtin ? ast.BuiltinInfo.getHeaderName(builtin) : nullptr;
    if (header && StringRef(header) == "math.h")
      return is(function.getParamDecl(0)->getType(), BuiltinType::Double);
    return is_contained({"abs", "div"}, function.getName()) &&
           originOf(unit, function) == Origin::Library;
  }

  /// Those that would lead C++ to another overload, with another result.
  llvm::SmallVector<const Expr *> misleadingArguments(const CallExpr &call,
                                                      const FunctionDecl &callee) const {
    llvm::SmallVector<const Expr *> misleading;
    bool areAllFloats = true;
    for (const Expr *argument : call.arguments()) {
      QualType from = argument->IgnoreParenImpCasts()->getType();
      if (is(argument->getType(), BuiltinType::Double)) {
        areAllFloats &= is(from, BuiltinType::Float);
        if (is(from, BuiltinType::LongDouble) || from->isEnumeralType() ||
            argument->getEnumConstantDecl())
          misleading.push_back(argument);
      } else if (is(call.getArg(0)->getType(), BuiltinType::Int)) {
        areAllFloats = false;
        if (!is(from, BuiltinType::Int) && !ast.isPromotableIntegerType(from))
          misleading.push_back(argument);
      }
    }
    bool isSame = call.getType()->isIntegerType() ||
                  (is_contained(Unrounded, callee.getName()) && converted.contains(&call));
    if (areAllFloats && !isSame)
      misleading.push_back(call.getArg(0));
    return misleading;
  }

  void cast(const CallExpr &call, const Expr &argument) {
    const auto &name = *clang::cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    std::optional<Extent> place = placeToEdit(unit, argument),
                          named = spellingOf(name.getLocation());
    // A macro that is given the function may be given others, which the cast would not suit.
    if (!place ||
        (named && directiveAt(*place) != None && directiveAt(*place) != directiveAt(*named) &&
         ast.getSourceManager().isMacroArgExpansion(name.getLocation())))
      return select(name);
    StringRef function = name.getDecl()->getName();
    bool isInteger = argument.getType()->isIntegerType();
    Repair repair = Repair::exact(
        function == "abs" ? "C's abs takes an int, so the cast keeps that; fabs may have been meant"
        : isInteger       ? "keeps " + function.str() + " on ints, as C computed it"
                          : "keeps " + function.str() + " in double precision, as C computed it");
    if (!isCompiledAsC(unit.tree(), *place->file))
      repair = Repair::review(repair.message + "; C++ that includes this file now does the same");
    request<Overloaded>(*place,
                        {repair.rewrite(place->range, isInteger ? "(int)$0" : "(double)$0")});
  }

  void select(const DeclRefExpr &name) {
    std::optional<Extent> place = spellingOf(name.getLocation());
    std::string type = nameOf(ast.getPointerType(name.getType()));
    if (!place)
      return giveUp<Overloaded>(name.getLocation(), "C++ overloads the function that a macro names "
                                                    "here; cast its arguments to double");
    request<Overloaded>(*place, {Repair::exact("names C's one " + name.getDecl()->getName())
                                     .wrap(place->range, "static_cast<" + type + ">(", ")")});
  }

  /// Whether all that counts is that `value` is not 0.
  bool isOnlyTested(const Expr &value) const {
    const Stmt *user = userOf(value);
    if (const auto *binary = dyn_cast_or_null<BinaryOperator>(user))
      return binary->isLogicalOp() ||
             (binary->isEqualityOp() && binary->getRHS()->getIntegerConstantExpr(ast) == 0);
    if (const auto *unary = dyn_cast_or_null<UnaryOperator>(user))
      return unary->getOpcode() == UO_LNot;
    if (const auto *choice = dyn_cast_or_null<ConditionalOperator>(user))
      return choice->getCond()->IgnoreParenImpCasts() == &value;
    return isa_and_present<IfStmt, WhileStmt, DoStmt, ForStmt>(user);
  }

  /// C's macro gives the built-in function's number, and C++'s function a bool.
  void keepSign(const CallExpr &call, const FunctionDecl &builtin) {
    const SourceManager &sources = ast.getSourceManager();
    SourceLocation body = call.getBeginLoc();
    if (body.isFileID() || unit.spelled(body))
      return;
    while (sources.isMacroArgExpansion(body))
      body = sources.getImmediateSpellingLoc(body);
    SourceLocation name = sources.getImmediateExpansionRange(body).getBegin();
    if (auto places = spellingsOf(unit, name); !places.empty())
      request<Overloaded>(places[0], {Repair::exact("keeps the number that C gave, where C++ gives "
                                                    "true or false")
                                          .replace(places[0].range, builtin.getName())});
  }

  llvm::DenseSet<const Expr *> converted, called;
};

/// C++'s overloads choose as <tgmath.h> did, and only its <math.h> declares them outside `std`.
void replaceTgmath(RuleContext &context) {
  for (const SourceFile *file : filesLeavingC(context))
    for (const Include &include : file->includes)
      if (include.header == "tgmath.h" && !context.tree().resolve(include)) {
        Finding finding{.file = file->path,
                        .range = file->rangeOf(include.header.take_front(2)),
                        .group = TreeWide};
        finding.remove(finding.range);
        context.report(finding.exact("now math.h, whose overloads choose as tgmath.h did"));
      }
}

void propose(RuleContext &context) {
  repairAll<Overloaded>(context);
  replaceTgmath(context);
}

Rule mathRule() {
  return {.name = "cxx/math",
          .phase = Phase::Language,
          .summary = "Keeps the precision and the results that C's maths functions had.",
          .why = "In C, exp and its kin take a double, and abs an int. C++ picks the overload for "
                 "the argument, so exp of a float turns single precision, and abs(-0.7f) goes from "
                 "0 to 0.7. C's isinf gives -1 for a negative infinity, and C++'s gives true.",
          .before = "y = 1 / (1 + exp(-x));",
          .after = "y = 1 / (1 + exp((double)-x));",
          .limits = "floor and its kin get no cast where their result is converted at once.",
          .observe = observeC<Calls>,
          .propose = propose};
}

const Registration Rules{mathRule};

} // namespace
} // namespace thcm::cxx
