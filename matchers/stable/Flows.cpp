// Reads the graph of Writes.h from a function's body.
#include "matchers/stable/Functions.h"
#include "matchers/stable/Library.h"
#include "matchers/stable/Writes.h"

#include "clang/AST/ExprCXX.h"

namespace thcm::stable {
namespace {

using namespace clang;
using Nodes = Flow::Nodes;

bool isNumber(QualType type) {
  return type->isArithmeticType() || type->isEnumeralType() || type->isVoidType() ||
         isClass(type, "Half") || isClass(type, "BFloat16");
}

/// Whether a value of this type may lead to a tensor's elements.
bool carries(QualType type) {
  static constexpr StringRef Descriptions[] = {
      "TensorOptions", "Device", "Scalar", "TypeMeta", "DeprecatedTypeProperties", "basic_string"};
  if (isClass(type, "ArrayRef"))
    return !StringRef(type.getCanonicalType().getAsString()).contains("<long>");
  return !isNumber(type) &&
         llvm::none_of(Descriptions, [&](StringRef name) { return isClass(type, name); });
}

/// Whether a function that takes this type could write to a tensor through it.
bool exposes(QualType type, bool isLibrary) {
  const QualType target = type->getPointeeType();
  if (type->isPointerType() || (type->isReferenceType() && isNumber(target)))
    return !target.isConstQualified() || (target->isPointerType() && exposes(target, isLibrary));
  if (type->isReferenceType() && target->isPointerType())
    return exposes(target, isLibrary);
  // Of a library's classes, only iterators are known to be written through.
  const std::string name = type.getCanonicalType().getAsString();
  return isLibrary ? name.find("thrust::") != std::string::npos ||
                         name.find("iterator") != std::string::npos
                   : carries(type.getNonReferenceType());
}

class Reader {
public:
  Reader(const ParsedUnit &unit, const FunctionDecl &function)
      : unit(unit), flow{keyOf(function), function.getNumParams()}, result(flow.parameters + 1),
        count(result + 1) {
    for (const ParmVarDecl *parameter : function.parameters())
      nodes[parameter] = parameter->getFunctionScopeIndex();
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer *member : constructor->inits())
        link(read(member->getInit()), {flow.parameters});
    read(function.getBody());
  }

  Flow take() { return std::move(flow); }

private:
  unsigned nodeOf(const Decl *decl) {
    auto [entry, isNew] = nodes.try_emplace(decl, count);
    count += isNew;
    return entry->second;
  }
  void link(const Nodes &from, const Nodes &to) {
    for (unsigned source : from)
      for (unsigned target : to)
        flow.edges.push_back({source, target});
  }
  void write(const Nodes &targets) { llvm::append_range(flow.written, targets); }

  /// The nodes whose memory `code` may refer to.
  Nodes read(const Stmt *code) {
    if (!code)
      return {};
    Nodes found = follow(*code);
    const auto *value = dyn_cast<Expr>(code);
    return value && (value->isGLValue() || carries(value->getType())) ? found : Nodes();
  }

  Nodes children(const Stmt &code) {
    Nodes all;
    for (const Stmt *child : code.children())
      llvm::append_range(all, read(child));
    return all;
  }

  Nodes follow(const Stmt &code) {
    if (const auto *use = dyn_cast<DeclRefExpr>(&code)) {
      const ValueDecl *decl = use->getDecl();
      if (const auto *binding = dyn_cast<BindingDecl>(decl))
        decl = binding->getDecomposedDecl();
      if (!isa<VarDecl>(decl) || (!carries(decl->getType()) && !decl->getType()->isReferenceType()))
        return {};
      return {nodeOf(decl)};
    }
    if (isa<CXXThisExpr>(code))
      return {flow.parameters};
    if (const auto *group = dyn_cast<DeclStmt>(&code)) {
      for (const Decl *decl : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          link(read(variable->getInit()), {nodeOf(variable)});
      return {};
    }
    if (isa<ReturnStmt>(code)) {
      link(children(code), {result});
      return {};
    }
    if (const auto *lambda = dyn_cast<LambdaExpr>(&code))
      return readLambda(*lambda);
    if (const auto *binary = dyn_cast<BinaryOperator>(&code); binary && binary->isAssignmentOp())
      return store(*binary->getLHS(), read(binary->getRHS()));
    if (const auto *unary = dyn_cast<UnaryOperator>(&code);
        unary && unary->isIncrementDecrementOp())
      return store(*unary->getSubExpr(), {});
    if (const auto *call = dyn_cast<CallExpr>(&code))
      return readCall(*call);
    if (const auto *made = dyn_cast<CXXConstructExpr>(&code);
        made && isOwn(*made->getConstructor()) && !made->getConstructor()->isImplicit())
      return construct(*made);
    if (const auto *opaque = dyn_cast<OpaqueValueExpr>(&code))
      return read(opaque->getSourceExpr());
    Nodes all = children(code);
    const auto *cast = dyn_cast<CastExpr>(&code);
    if (isa<AsmStmt, AtomicExpr, RecoveryExpr>(code) ||
        (cast && cast->getCastKind() == CK_PointerToIntegral))
      write(all);
    return all;
  }

  /// A closure stands for what its body returns, and hands what it is called with to that body.
  Nodes readLambda(const LambdaExpr &lambda) {
    const unsigned closure = count++, outer = std::exchange(result, closure);
    llvm::SmallVector<const FunctionDecl *> bodies;
    if (const FunctionTemplateDecl *generic = lambda.getDependentCallOperator())
      llvm::append_range(bodies, generic->specializations());
    else
      bodies.push_back(lambda.getCallOperator());
    for (auto [capture, value] : llvm::zip(lambda.captures(), lambda.capture_inits()))
      if (lambda.isInitCapture(&capture))
        link(read(value), {nodeOf(capture.getCapturedVar())});
    for (const FunctionDecl *body : bodies) {
      for (const ParmVarDecl *parameter : body->parameters())
        link({closure}, {nodeOf(parameter)});
      read(body->getBody());
    }
    result = outer;
    return {closure};
  }

  /// Whether `target` is a variable of the function or a member of its object, or a part of one.
  static bool isVariable(const Expr &target) {
    const Expr *bare = target.IgnoreParenImpCasts();
    if (const auto *member = dyn_cast<MemberExpr>(bare))
      return !member->getMemberDecl()->getType()->isReferenceType() &&
             (member->isArrow() ? isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
                                : isVariable(*member->getBase()));
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(bare))
      return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
             isVariable(*element->getBase());
    const auto *use = dyn_cast<DeclRefExpr>(bare);
    const auto *variable = use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
    return variable && variable->isLocalVarDeclOrParm() && !variable->getType()->isReferenceType();
  }

  Nodes store(const Expr &target, const Nodes &value) {
    const Nodes place = read(&target);
    link(value, place);
    const QualType type = target.getType();
    const auto *use = dyn_cast<DeclRefExpr>(target.IgnoreParenImpCasts());
    if (isVariable(target) ||
        (isTensor(type) && !(use && use->getDecl()->isDefinedOutsideFunctionOrMethod())))
      return place;
    // A pointer that is put in memory may be written through from anywhere.
    write(value);
    if (!type->isPointerType())
      write(place);
    return place;
  }

  bool isOwn(const FunctionDecl &function) const {
    return function.getBuiltinID() == 0 && unit.originOf(function.getLocation()) != Origin::Library;
  }

  Nodes construct(const CXXConstructExpr &made) {
    const unsigned object = count++;
    callOwn(*made.getConstructor(), llvm::to_vector(made.arguments()), {object});
    return {object};
  }

  Nodes callOwn(const FunctionDecl &callee, ArrayRef<const Expr *> arguments, const Nodes &object) {
    Flow::Call call{.callee = keyOf(callee), .result = count++};
    for (const Expr *argument : arguments)
      call.arguments.push_back(read(argument));
    call.arguments.resize(callee.getNumParams());
    call.arguments.push_back(object);
    for (const ParmVarDecl *parameter : callee.parameters())
      if (exposes(parameter->getType(), /*isLibrary=*/false))
        call.exposed.push_back(parameter->getFunctionScopeIndex());
    call.exposed.push_back(callee.getNumParams());
    call.sendsTensorAway = !callee.hasBody() && llvm::any_of(callee.parameters(), [](auto *one) {
      return isTensor(one->getType());
    });
    flow.calls.push_back(call);
    return {call.result};
  }

  Nodes readCall(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee) {
      Nodes all = children(call);
      write(all);
      return all;
    }
    // The runtime hands this operand's pointer on like any other, and only reads through it.
    if (tableName(*callee) == "tensoriter::in") {
      children(call);
      return {};
    }
    const auto *method = dyn_cast<CXXMethodDecl>(callee);
    llvm::SmallVector<const Expr *> all = operandsOf(call);
    ArrayRef<const Expr *> arguments = all;
    const Expr *object = method && method->isInstance() ? arguments.consume_front() : nullptr;
    const auto *sign = dyn_cast<CXXOperatorCallExpr>(&call);
    if (sign && sign->isAssignmentOp() && !isInPlace(call) &&
        (!isOwn(*callee) || callee->isImplicit()))
      return store(*call.getArg(0), read(call.getArg(1)));
    if (isOwn(*callee) && !isLambdaCallOperator(callee) && !(method && method->isVirtual()))
      return callOwn(*callee, arguments, read(object));

    const Nodes self = read(object);
    std::vector<Nodes> values;
    for (const Expr *argument : arguments)
      values.push_back(read(argument));
    if (homeOf(*callee) == Home::Unstable &&
        callee->getNameAsString().find("tomicAdd") == std::string::npos)
      return callAten(call, self, values);
    Nodes any = self;
    for (auto [index, value] : llvm::enumerate(values)) {
      llvm::append_range(any, value);
      link(value, self);
      if (index < callee->getNumParams() && !isLambdaCallOperator(callee) &&
          exposes(callee->getParamDecl(index)->getType(), !isOwn(*callee)))
        write(value);
    }
    // A closure that is handed over may be called with the other arguments.
    for (auto [argument, value] : llvm::zip(arguments, values))
      if (const CXXRecordDecl *record = argument->getType()->getAsCXXRecordDecl();
          record && record->isLambda())
        link(any, value);
    return any;
  }

  Nodes callAten(const CallExpr &call, const Nodes &self, ArrayRef<Nodes> arguments) {
    static constexpr StringRef Reshaping[] = {"resize_",  "resize_as_", "set_",       "as_strided_",
                                              "squeeze_", "unsqueeze_", "transpose_", "t_"};
    const FunctionDecl &callee = *call.getDirectCallee();
    const Nodes &first = isa<CXXMethodDecl>(callee) || arguments.empty() ? self : arguments[0];
    const std::string operation = operationOf(call);
    Nodes all = self, changed = isInPlace(call) ? first : Nodes();
    for (auto [parameter, value] : llvm::zip(callee.parameters(), arguments)) {
      llvm::append_range(all, value);
      const QualType type = parameter->getType();
      if (type->isLValueReferenceType() && isTensor(type) &&
          !type.getNonReferenceType().isConstQualified())
        llvm::append_range(changed, value);
    }
    write(changed);
    if (llvm::is_contained(Reshaping, operation) || !isInPlace(call))
      llvm::append_range(flow.reshaped, changed);
    if (operation == "set_")
      link(all, self);
    const StringRef schema = schemaOf(callee);
    if (schema.empty())
      return call.getDirectCallee()->isOverloadedOperator() && operation != "subscript" ? changed
                                                                                        : all;
    // In a schema, "Tensor(a)" is a view of an argument.
    return schema.rsplit("->").second.contains("Tensor(") ? (changed.empty() ? first : changed)
                                                          : Nodes();
  }

  const ParsedUnit &unit;
  Flow flow;
  /// The node that `return` gives to, and how many there are.
  unsigned result, count;
  llvm::DenseMap<const Decl *, unsigned> nodes;
};

} // namespace

void observeFlows(const ParsedUnit &unit, Facts &facts) {
  forEachFunction(unit, [&](const FunctionDecl &function, const Location &place) {
    facts.add(place, Reader(unit, function).take());
  });
}

} // namespace thcm::stable
