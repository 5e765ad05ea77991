#include "matchers/stable/Bound.h"

#include "matchers/core/Ast.h"
#include "matchers/core/Syntax.h"
#include "matchers/stable/Library.h"
#include "matchers/stable/Rows.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>

namespace thcm::stable {
namespace {

using namespace clang;

ArrayRef<TemplateArgument> argumentsOf(QualType type) {
  return cast<ClassTemplateSpecializationDecl>(type->getAsRecordDecl())
      ->getTemplateArgs()
      .asArray();
}

/// Empty if the stable ABI has no such type.
std::string schemaType(QualType type, bool isFfi, bool isElement = false) {
  type = type.getNonReferenceType();
  if (isTensor(type))
    return isFfi ? "Tensor?" : "Tensor";
  if (const EnumDecl *kind = type->getAsEnumDecl())
    return tableName(*kind) == "at::ScalarType" ? "ScalarType" : isFfi ? "int" : "";
  if (type->isBooleanType())
    return "bool";
  // Python gives a plain `char` as text.
  if (type->isIntegerType())
    return type->isSpecificBuiltinType(BuiltinType::Char_S) ? "" : "int";
  if (type->isRealFloatingType())
    return "float";
  if (isClass(type, "basic_string") ||
      (type->isPointerType() &&
       type->getPointeeType().getCanonicalType().getAsString() == "const char"))
    return "str";
  const bool isOptional = isClass(type, "optional");
  if (isElement || !(isOptional || isClass(type, "vector") || isClass(type, "ArrayRef")))
    return "";
  const QualType element = argumentsOf(type)[0].getAsType();
  const std::string inner = schemaType(element, false, true);
  const bool isAsItIs = !element->isArithmeticType() || inner == "bool" ||
                        element.getAsString() == "long" || element.getAsString() == "double";
  return inner.empty() || (isClass(type, "ArrayRef") && !isAsItIs)
             ? ""
             : inner + (isOptional ? "?" : "[]");
}

std::string resultType(QualType type) {
  if (type->isVoidType())
    return "()";
  if (!isClass(type, "tuple") && !isClass(type, "pair"))
    return isClass(type, "ArrayRef") ? "" : schemaType(type, false);
  std::vector<std::string> each;
  for (const TemplateArgument &one :
       isClass(type, "pair") ? argumentsOf(type) : argumentsOf(type)[0].pack_elements())
    each.push_back(schemaType(one.getAsType(), false));
  return llvm::is_contained(each, "") ? "" : "(" + llvm::join(each, ", ") + ")";
}

const FunctionDecl *functionIn(const Expr *code) {
  code = code->IgnoreParenImpCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(code))
    code = address->getSubExpr()->IgnoreParenImpCasts();
  const auto *use = dyn_cast<DeclRefExpr>(code);
  const auto *function = use ? dyn_cast<FunctionDecl>(use->getDecl()) : nullptr;
  return function && !function->isVariadic() && homeOf(*function) == Home::Elsewhere ? function
                                                                                     : nullptr;
}

const StringLiteral *stringIn(const Stmt *code) {
  const auto *found = dyn_cast<StringLiteral>(code);
  for (const Stmt *child : code->children())
    found = found || !child ? found : stringIn(child);
  return found;
}

/// A name that both a schema and Python take for a parameter.
std::string usable(StringRef name, size_t index) {
  static constexpr StringRef Taken[] = {"as",    "assert", "def",    "del",   "except",  "finally",
                                        "from",  "global", "import", "in",    "is",      "lambda",
                                        "None",  "pass",   "raise",  "self",  "torch",   "with",
                                        "yield", "elif",   "True",   "False", "nonlocal"};
  return name.empty() ? "arg" + std::to_string(index)
                      : name.str() + (llvm::is_contained(Taken, name) ? "_" : "");
}

std::string shortest(double number) {
  std::array<char, 32> text{};
  return {text.begin(), std::to_chars(text.begin(), text.end(), number).ptr};
}

class Finder final : public ConstDynamicRecursiveASTVisitor {
public:
  Finder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts) {}

  bool VisitCXXMemberCallExpr(const CXXMemberCallExpr *call) override {
    const CXXMethodDecl *method = call->getMethodDecl();
    const std::optional<Location> place = unit.spelled(call->getExprLoc());
    const std::string name = method && place ? tableName(*method) : "";
    if (name == "pybind11::module_::def")
      facts.add(*place, bound(*call));
    if ((name == "at::Library::impl" || name == "at::Library::def") && operandsOf(*call).size() > 2)
      box(*call, *place);
    return true;
  }

  /// An operator runs without Python's lock, and the module has only the limited API.
  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    const std::optional<Location> place = unit.spelled(call->getExprLoc());
    if (callee && place && callee->isExternC() && callee->getName().starts_with("Py") &&
        unit.originOf(callee->getLocation()) == Origin::Library &&
        !callee->getName().starts_with("PyModule"))
      facts.add(*place, Use{.whole = {place->offset, place->offset},
                            .obstacle = callee->getNameAsString()});
    return true;
  }

private:
  Range spelled(const Expr &code) const {
    const auto all = spellingsOf(unit, code.getSourceRange());
    return all.empty() ? Range() : all.back().range;
  }

  static void readSignature(const FunctionDecl &function, Bound &found) {
    found.key = keyOf(function);
    for (auto [index, parameter] : llvm::enumerate(function.parameters())) {
      const std::string type = schemaType(parameter->getType(), found.isFfi);
      found.parameters.push_back({usable(parameter->getName(), index), type});
      if (type.empty())
        found.obstacle = "a parameter of type " + parameter->getType().getAsString();
    }
    found.result = resultType(function.getReturnType());
    if (found.result.empty())
      found.obstacle = "a result of type " + function.getReturnType().getAsString();
  }

  Bound bound(const CXXMemberCallExpr &call) const {
    Bound found;
    const Expr *given = call.getArg(1);
    if (const auto *wrap = dyn_cast<CallExpr>(given->IgnoreUnlessSpelledInSource());
        wrap && wrap->getDirectCallee() &&
        tableName(*wrap->getDirectCallee()) == "aten_compat::wrap") {
      found.isFfi = true;
      given = wrap->getArg(0);
    }
    const auto *name = dyn_cast<StringLiteral>(call.getArg(0)->IgnoreParenImpCasts());
    const FunctionDecl *function = functionIn(given->IgnoreImplicit());
    if (!name || !function)
      return {.obstacle = "a binding of something other than a plain function of the tree"};
    found.name = name->getString();
    found.function = spelled(*given);
    readSignature(*function, found);
    size_t named = 0;
    for (const Expr *extra : llvm::drop_begin(call.arguments(), 2))
      if (isa<StringLiteral>(extra->IgnoreParenImpCasts()))
        found.doc = spelled(*extra);
      else if (isClass(extra->getType(), "arg") || isClass(extra->getType(), "arg_v"))
        readKeyword(*extra, found.parameters.at(named++), found);
      else if (StringRef(extra->getType().getCanonicalType().getAsString())
                   .ends_with("call_guard<class pybind11::gil_scoped_release>"))
        found.releasesGil = true;
      else
        found.obstacle = extra->getType().getAsString();
    return found;
  }

  void readKeyword(const Expr &keyword, Bound::Parameter &parameter, Bound &found) const {
    const StringLiteral *name = stringIn(&keyword);
    if (!name || usable(name->getString(), 0) != name->getString()) {
      found.obstacle = "the name of the keyword argument " + parameter.name;
      return;
    }
    parameter.name = name->getString();
    const auto *assignment = dyn_cast<CXXOperatorCallExpr>(keyword.IgnoreImplicit());
    if (!assignment)
      return;
    const Expr *value = assignment->getArg(1)->IgnoreImplicit();
    Expr::EvalResult known;
    value->EvaluateAsRValue(known, unit.ast());
    if (isClass(value->getType(), "none") || isClass(value->getType(), "nullopt_t"))
      parameter.value = "None";
    else if (known.Val.isInt() && parameter.type == "bool")
      parameter.value = known.Val.getInt().isZero() ? "False" : "True";
    else if (known.Val.isInt() && !value->getType()->isEnumeralType())
      parameter.value = std::to_string(known.Val.getInt().getExtValue());
    else if (known.Val.isFloat() && known.Val.getFloat().isFinite())
      parameter.value = shortest(known.Val.getFloat().convertToDouble());
    else
      found.obstacle = "the default of " + parameter.name;
  }

  /// `m.impl("name", &f)`. With `def`, the schema would have to be made from the function.
  void box(const CXXMemberCallExpr &call, const Location &place) {
    const Expr *given = call.getArg(1)->IgnoreImplicit();
    const FunctionDecl *function = functionIn(given);
    Bound found{.obstacle = "a kernel that is not given as m.impl(name, &function)"};
    if (function && call.getMethodDecl()->getName() == "impl" && operandsOf(call).size() == 3) {
      found.obstacle.clear();
      readSignature(*function, found);
    }
    const Range whole = spelled(*given);
    facts.add(place, Use{.symbol = "the kernel",
                         .whole = whole,
                         .operands = {whole},
                         .code = "aten::box<$0>",
                         .headers = {(Folder + "box.h").str()},
                         .obstacle = found.obstacle});
  }

  const ParsedUnit &unit;
  Facts &facts;
};

} // namespace

void observeBound(const ParsedUnit &unit, Facts &facts) {
  Finder(unit, facts).TraverseAST(unit.ast());
}

} // namespace thcm::stable
