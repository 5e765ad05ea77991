// Reads the terms of Results.h from a function's body, a statement at a time.
#include "matchers/stable/Functions.h"
#include "matchers/stable/Library.h"
#include "matchers/stable/Results.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace thcm::stable {
namespace {

using namespace clang;
using Values = std::map<const ValueDecl *, Term>;

/// A term with more parts than this is not worth a reader's time.
constexpr size_t MostParts = 200;

size_t sizeOf(const Term &term) {
  size_t size = 1;
  for (const Term &part : term.parts)
    size += sizeOf(part);
  return size;
}

Term listOf(StringRef open, std::vector<Term> items, StringRef close) {
  return {(open + llvm::join(std::vector<StringRef>(items.size(), "@"), ", ") + close).str(),
          std::move(items)};
}

/// TensorOptions, as a dtype and a device.
Term optionsOf(Term dtype, Term device) {
  return {"dtype=@, device=@", {std::move(dtype), std::move(device)}};
}
Term changed(Term options, size_t field, Term value) {
  if (options.parts.size() != 2 || !options.callee.empty())
    return {};
  options.parts[field] = std::move(value);
  return options;
}
Term noOptions() { return optionsOf({"None"}, {"None"}); }

Term emptyOf(const Term &size, const Term &options) {
  if (options.text != noOptions().text || options.parts[1].text != "@.device")
    return {"torch.empty(@, @)", {size, options}};
  const Term &like = options.parts[1].parts[0], &dtype = options.parts[0];
  if (dtype == Term{"@.dtype", {like}})
    return {"@.new_empty(@)", {like, size}};
  return {dtype.text == "None" ? "" : "@.new_empty(@, dtype=@)", {like, size, dtype}};
}

Term constantOf(const Expr &value, const ASTContext &ast) {
  Expr::EvalResult known;
  if (value.isValueDependent() || !value.getType()->isIntegralOrEnumerationType() ||
      !value.EvaluateAsInt(known, ast))
    return {};
  const int64_t number = known.Val.getInt().getExtValue();
  const EnumDecl *kind = value.getType()->getAsEnumDecl();
  if (!kind)
    return {value.getType()->isBooleanType() ? number ? "True" : "False" : std::to_string(number)};
  for (const EnumConstantDecl *one : kind->enumerators())
    if (one->getInitVal() == number && homeOf(*kind) != Home::Elsewhere)
      return {llvm::StringSwitch<std::string>(one->getName())
                  .Cases({"Float", "Double", "Half", "Int", "Long", "Short", "Bool", "BFloat16"},
                         "torch." + one->getName().lower())
                  .Case("Contiguous", "torch.contiguous_format")
                  .Case("Byte", "torch.uint8")
                  .Case("Char", "torch.int8")
                  .Cases({"CPU", "CUDA"}, "'" + one->getName().lower() + "'")
                  .Default("")};
  return {};
}

class Evaluator {
public:
  Evaluator(const ASTContext &ast, const Values &values) : ast(ast), values(values) {}

  Term operator()(const Expr *code) const {
    if (!code)
      return {};
    if (Term constant = constantOf(*code, ast); !constant.text.empty())
      return constant;
    Term term = evaluate(*code);
    return sizeOf(term) > MostParts ? Term() : term;
  }

private:
  std::vector<Term> each(const auto &all) const {
    std::vector<Term> terms;
    for (const Expr *one : all)
      if (!one->isDefaultArgument())
        terms.push_back((*this)(one));
    return terms;
  }

  Term evaluate(const Expr &code) const {
    if (const auto *use = dyn_cast<DeclRefExpr>(&code)) {
      auto found = values.find(use->getDecl());
      return found == values.end() ? Term() : found->second;
    }
    if (const auto *list = dyn_cast<InitListExpr>(&code))
      return code.getType()->isArrayType() ? listOf("[", each(list->inits()), "]") : Term();
    if (const auto *cast = dyn_cast<CastExpr>(&code))
      return code.getType()->isFloatingType() || cast->getSubExpr()->getType()->isFloatingType() ||
                     cast->getCastKind() == CK_IntegralToBoolean
                 ? Term()
                 : (*this)(cast->getSubExpr());
    if (isa<ParenExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
            CXXStdInitializerListExpr>(code))
      return (*this)(cast<Expr>(*code.child_begin()));
    if (const auto *binary = dyn_cast<BinaryOperator>(&code)) {
      const StringRef sign = binary->getOpcode() == BO_Div ? "//" : binary->getOpcodeStr();
      return binary->isAdditiveOp() || binary->isMultiplicativeOp() || binary->isComparisonOp()
                 ? Term{("(@ " + sign + " @)").str(),
                        each(std::array{binary->getLHS(), binary->getRHS()})}
                 : Term();
    }
    if (const auto *choice = dyn_cast<ConditionalOperator>(&code))
      return {"(@ if @ else @)",
              each(std::array{choice->getTrueExpr(), choice->getCond(), choice->getFalseExpr()})};
    if (const auto *made = dyn_cast<CXXConstructExpr>(&code))
      return construct(*made);
    const auto *call = dyn_cast<CallExpr>(&code);
    return call && call->getDirectCallee() ? invoke(*call) : Term();
  }

  Term construct(const CXXConstructExpr &made) const {
    const QualType type = made.getType();
    std::vector<Term> parts = each(made.arguments());
    const QualType from = parts.empty() ? type : made.getArg(0)->getType();
    if ((isClass(type, "tuple") || isClass(type, "pair")) && parts.size() > 1)
      return listOf("(", parts, ",)");
    if (isClass(type, "TensorOptions") && parts.empty())
      return noOptions();
    if (parts.size() != 1)
      return {parts.empty() && isClass(type, "ArrayRef") ? "[]" : ""};
    if (isClass(type, "TensorOptions") && !isClass(from, "TensorOptions"))
      return changed(noOptions(),
                     !llvm::StringRef(from.getCanonicalType().getAsString()).contains("Device") ? 0
                                                                                                : 1,
                     parts[0]);
    if (from->isIntegerType())
      return isClass(type, "ArrayRef") ? listOf("[", parts, "]") : Term();
    return parts[0];
  }

  Term invoke(const CallExpr &call) const {
    const FunctionDecl &callee = *call.getDirectCallee();
    std::vector<Term> parts = each(operandsOf(call));
    const std::string operation = operationOf(call);
    if (callee.isInStdNamespace())
      return operation == "make_tuple" || operation == "make_pair" ? listOf("(", parts, ",)")
             : operation == "move" && parts.size() == 1            ? parts[0]
                                                                   : Term();
    if (homeOf(callee) == Home::Elsewhere)
      return isa<CXXMethodDecl>(callee) || parts.size() != callee.getNumParams()
                 ? Term()
                 : Term{.parts = parts, .callee = keyOf(callee)};
    if (parts.empty())
      return {};
    if (isa<CXXConversionDecl>(callee) || isInPlace(call) || operation == "vec")
      return parts[0];
    if (const std::string name = tableName(callee);
        parts.size() <= 2 && !name.starts_with("at::Tensor::"))
      if (operation == "dtype" || operation == "device")
        return name.starts_with("at::TensorOptions::")
                   ? parts.size() == 2 ? changed(parts[0], operation == "device", parts[1]) : Term()
                   : changed(noOptions(), operation == "device", parts[0]);
    if (Term made = factory(call, operation, parts); !made.text.empty())
      return made;
    return query(call, operation, parts);
  }

  static Term factory(const CallExpr &call, StringRef name, std::vector<Term> parts) {
    const bool isLike = name.consume_back("_like"), isNew = name.consume_front("new_");
    if (!llvm::is_contained({"empty", "zeros", "ones", "full"}, name))
      return {};
    if (name == "full")
      parts.erase(parts.begin() + 1 + isNew);
    const bool hasOptions = isClass(operandsOf(call).back()->getType(), "TensorOptions");
    if (parts.size() != 1U + isNew + hasOptions)
      return {};
    if (isLike && hasOptions && parts[1].parts.size() == 2 &&
        parts[1].parts[0].text == "torch.contiguous_format")
      return {"torch.empty_like(@, memory_format=@)", {parts[0], parts[1].parts[0]}};
    if (isLike)
      return {hasOptions ? "torch.empty_like(@, @)" : "torch.empty_like(@)", parts};
    if (isNew)
      return {hasOptions ? "@.new_empty(@, @)" : "@.new_empty(@)", parts};
    // With no dtype, `full` takes that of its value.
    if (!hasOptions ||
        (name == "full" && parts[1].parts.size() == 2 && parts[1].parts[0].text == "None"))
      return {};
    return emptyOf(parts[0], parts[1]);
  }

  static Term query(const CallExpr &call, StringRef name, std::vector<Term> parts) {
    const bool isOnTensor = isTensor(operandsOf(call)[0]->getType());
    if (name == "ceil_div")
      return {"((@ + @ - 1) // @)", {parts[0], parts[1], parts[1]}};
    if (name == "subscript" && !isOnTensor)
      return {"@[@]", parts};
    if (!isOnTensor)
      return {};
    if (parts[0].text == "@.contiguous()" &&
        llvm::is_contained({"options", "size", "sizes", "numel"}, name))
      parts[0] = Term(parts[0].parts[0]);
    if (name == "options" || name == "type")
      return optionsOf({"@.dtype", parts}, {"@.device", parts});
    if (StringRef field = llvm::StringSwitch<StringRef>(name)
                              .Cases({"scalar_type", "dtype"}, "@.dtype")
                              .Case("device", "@.device")
                              .Case("sizes", "@.shape")
                              .Cases({"dim", "ndimension"}, "@.dim()")
                              .Default("");
        !field.empty())
      return {field.str(), parts};
    // Python has these with the same arguments, and their shapes depend on no element.
    if (!llvm::is_contained({"size", "numel", "contiguous", "clone", "view", "view_as", "reshape",
                             "transpose", "permute", "t", "squeeze", "unsqueeze", "select",
                             "narrow", "flatten", "sum"},
                            name))
      return {};
    Term term = listOf(("@." + name + "(").str(), {parts.begin() + 1, parts.end()}, ")");
    term.parts = parts;
    return term;
  }

  const ASTContext &ast;
  const Values &values;
};

/// Forgets each variable that `code` may change.
void forget(const Stmt *code, Values &values) {
  const auto *cast = dyn_cast_or_null<ImplicitCastExpr>(code);
  if (!code || (cast && isa<DeclRefExpr>(cast->getSubExpr()->IgnoreParens()) &&
                (cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified())))
    return;
  if (const auto *use = dyn_cast<DeclRefExpr>(code); use && !use->getType().isConstQualified())
    values.erase(use->getDecl());
  // Its variable is moved from, and then not used again.
  if (const auto *end = dyn_cast<ReturnStmt>(code);
      end && end->getRetValue() &&
      isa<DeclRefExpr>(end->getRetValue()->IgnoreUnlessSpelledInSource()))
    return;
  if (const auto *lambda = dyn_cast<LambdaExpr>(code))
    return forget(lambda->getBody(), values);
  for (const Stmt *child : code->children())
    forget(child, values);
}

class Reader {
public:
  explicit Reader(const ASTContext &ast) : ast(ast) {}

  std::vector<Term> returned;

  void run(const Stmt *code, Values &values) {
    const Evaluator evaluate(ast, values);
    auto assign = [&](const ValueDecl *variable, const Expr *value) {
      Term term = evaluate(value);
      forget(value, values);
      values[variable] = std::move(term);
    };
    if (isa<CompoundStmt>(code)) {
      for (const Stmt *statement : code->children())
        run(statement, values);
    } else if (const auto *group = dyn_cast<DeclStmt>(code)) {
      for (const Decl *decl : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          assign(variable, variable->isStaticLocal() ? nullptr : variable->getInit());
    } else if (const auto *end = dyn_cast<ReturnStmt>(code)) {
      returned.push_back(evaluate(end->getRetValue()));
    } else if (auto [variable, value] = assignmentIn(*code); variable) {
      assign(variable, value);
    } else {
      if (isa<LabelStmt>(code))
        values.clear();
      forget(code, values);
      for (const Stmt *part : code->children())
        if (Values inside = values; part && !isa<Expr>(code))
          run(part, inside);
    }
  }

private:
  static std::pair<const ValueDecl *, const Expr *> assignmentIn(const Stmt &code) {
    const Expr *bare = isa<Expr>(code) ? cast<Expr>(code).IgnoreImplicit() : nullptr;
    const Expr *target = nullptr, *value = nullptr;
    if (const auto *plain = dyn_cast_or_null<BinaryOperator>(bare);
        plain && plain->getOpcode() == BO_Assign)
      std::tie(target, value) = std::pair(plain->getLHS(), plain->getRHS());
    if (const auto *call = dyn_cast_or_null<CXXOperatorCallExpr>(bare);
        call && call->getOperator() == OO_Equal)
      std::tie(target, value) = std::pair(call->getArg(0), call->getArg(1));
    const auto *use = dyn_cast_or_null<DeclRefExpr>(target);
    return {use ? use->getDecl() : nullptr, value};
  }

  const ASTContext &ast;
};

} // namespace

void observeReturns(const ParsedUnit &unit, Facts &facts) {
  forEachFunction(unit, [&](const FunctionDecl &function, const Location &place) {
    if (function.getReturnType()->isVoidType())
      return;
    Values values;
    for (const ParmVarDecl *parameter : function.parameters())
      values[parameter].parameter = parameter->getFunctionScopeIndex();
    Reader reader(unit.ast());
    reader.run(function.getBody(), values);
    facts.add(place, Returns{keyOf(function), std::move(reader.returned)});
  });
}

} // namespace thcm::stable
