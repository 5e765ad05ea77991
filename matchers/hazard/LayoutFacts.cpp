#include "matchers/hazard/LayoutFacts.h"

#include "matchers/hazard/Walk.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"

namespace thcm::hazard {
namespace {

using namespace clang;

bool isThTensor(QualType type) {
  const RecordDecl *record =
      type->isPointerType() ? type->getPointeeType()->getAsRecordDecl() : nullptr;
  return record && record->getIdentifier() && record->getName().starts_with("TH") &&
         record->getName().ends_with("Tensor");
}

/// TH's count too, so that a tree has the same hazards before its port and after it.
bool isTensor(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return isThTensor(type) || (record && record->getIdentifier() &&
                              (record->getName() == "Tensor" || record->getName() == "TensorBase"));
}

/// A function of TH's gets the name of ATen's method.
StringRef nameOf(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  const StringRef name = callee && callee->getIdentifier() ? callee->getName() : "";
  if (!name.starts_with("TH"))
    return name;
  const StringRef operation = name.split("Tensor_").second;
  return llvm::StringSwitch<StringRef>(operation)
      .Case("isContiguous", "is_contiguous")
      .Case("newTranspose", "transpose")
      .Case("transpose", "transpose_")
      .Default(operation);
}

/// The same in every unit, and for every instantiation.
std::string keyOf(const FunctionDecl &function) {
  return function.getQualifiedNameAsString() + "/" + std::to_string(function.getNumParams());
}

/// Without temporaries, casts and copies.
const Expr *plain(const Expr *expr) {
  for (const Expr *before = nullptr; expr != before;) {
    before = expr;
    expr = expr->IgnoreImplicit()->IgnoreParens();
    if (const auto *copy = dyn_cast<CXXConstructExpr>(expr); copy && copy->getNumArgs() == 1)
      expr = copy->getArg(0);
  }
  return expr;
}

const ValueDecl *declOf(const Expr *expr) {
  const auto *reference = dyn_cast<DeclRefExpr>(plain(expr));
  return reference ? reference->getDecl() : nullptr;
}

/// The tensor that a method is called on, or a function's first argument.
const Expr *subjectOf(const CallExpr &call) {
  for (const Expr *arg : call.arguments())
    if (isThTensor(arg->getType()))
      return arg;
  const auto *method = dyn_cast<CXXMemberCallExpr>(&call);
  const Expr *subject = method              ? method->getImplicitObjectArgument()
                        : call.getNumArgs() ? call.getArg(0)
                                            : nullptr;
  return subject && isTensor(subject->getType()) ? subject : nullptr;
}

bool namesMemoryFormat(const Stmt *node) {
  const auto *reference = dyn_cast_or_null<DeclRefExpr>(node);
  if (reference && isa<EnumConstantDecl>(reference->getDecl()))
    return reference->getDecl()->getName() == "Contiguous";
  return node && llvm::any_of(node->children(), namesMemoryFormat);
}

struct Layout {
  int origin = Trusted;
  /// The `*_like` call that copied the strides, if one did.
  const CallExpr *like = nullptr;
};

/// Follows a function's tensors in the order of its text. Any test of contiguity counts, whatever
/// becomes of its result, and so does any operation that is not known to keep or permute strides.
class Tracker {
public:
  Tracker(const ParsedUnit &unit, Facts &facts, const FunctionDecl &function)
      : unit(unit), facts(facts), function(keyOf(function)) {
    for (auto [index, parameter] : llvm::enumerate(function.parameters()))
      if (isTensor(parameter->getType()))
        variables[parameter] = {static_cast<int>(index)};
  }

  void visit(const Stmt &node) {
    if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasInit())
          declare(*variable);
    } else if (const auto *assignment = dyn_cast<CXXOperatorCallExpr>(&node)) {
      if (assignment->getOperator() == OO_Equal && isTensor(assignment->getType()))
        set(assignment->getArg(0), layoutOf(assignment->getArg(1)));
    } else if (const auto *binary = dyn_cast<BinaryOperator>(&node)) {
      if (binary->getOpcode() == BO_Assign && isThTensor(binary->getType()))
        set(binary->getLHS(), layoutOf(binary->getRHS()));
    } else if (const auto *broken = dyn_cast<RecoveryExpr>(&node)) {
      // What does not compile may be the check.
      for (const Expr *part : broken->subExpressions())
        set(part, {});
    } else if (const auto *field = dyn_cast<MemberExpr>(&node)) {
      if (isThTensor(field->getBase()->getType()) && field->getMemberDecl()->getName() == "stride")
        strided.insert(declOf(field->getBase()));
    } else if (const auto *call = dyn_cast<CallExpr>(&node); call && call->getDirectCallee()) {
      const std::optional<Location> callee = unit.expanded(call->getDirectCallee()->getLocation());
      if (callee && !Tree::isBundled(unit.tree().file(callee->file)))
        handOver(*call);
      else if (const Expr *subject = subjectOf(*call))
        use(*call, subject);
      else if (nameOf(*call) == "def")
        bind(*call);
    }
  }

  /// A function that reads a tensor's strides knows what it is doing with its pointer.
  void finish() {
    for (auto &[where, variable, fact] : uses)
      if (fact.isView || !strided.contains(variable))
        facts.add(where, std::move(fact));
  }

private:
  Layout layoutOf(const Expr *expr) const {
    const auto *call = dyn_cast<CallExpr>(plain(expr));
    const Expr *subject = call ? subjectOf(*call) : nullptr;
    if (!subject)
      return variables.lookup(declOf(expr));
    StringRef name = nameOf(*call);
    Layout layout = layoutOf(subject);
    if (llvm::is_contained({"transpose", "permute", "t"}, name))
      return {layout.origin == Permuted ? Trusted : Permuted};
    if (name.ends_with("_like") && !namesMemoryFormat(call))
      return {layout.origin, call};
    if (llvm::is_contained({"to", "toType", "clone", "detach", "zero_", "fill_", "copy_"}, name) &&
        !namesMemoryFormat(call))
      return layout;
    return {};
  }

  void set(const Expr *tensor, Layout layout) {
    if (const ValueDecl *variable = declOf(tensor))
      variables[variable] = layout;
  }

  void declare(const VarDecl &variable) {
    if (isTensor(variable.getType())) {
      Layout layout = layoutOf(variable.getInit());
      variables[&variable] = layout;
      return;
    }
    // A TensorArg or a list of tensors is made in order to check them.
    if (const auto *made = dyn_cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit()))
      for (const Expr *arg : made->arguments())
        if (isTensor(arg->getType()))
          set(arg, {});
  }

  void use(const CallExpr &call, const Expr *subject) {
    StringRef name = nameOf(call);
    Layout layout = layoutOf(subject);
    const ValueDecl *variable = declOf(subject);
    // TH's generic names are pasted together, and so are spelled nowhere.
    std::optional<Location> where =
        unit.spelled(isThTensor(subject->getType()) ? call.getRParenLoc() : call.getExprLoc());
    if (!where)
      return;
    if (name == "is_contiguous") {
      if (layout.origin >= 0)
        facts.add(*where, ContiguityTest{function, layout.origin});
      set(subject, {});
    } else if (name.starts_with("resize")) {
      // aten_compat::resize_as is what an operation of TH's did to its result, out of sight.
      if (name != "resize_as")
        set(subject, {});
    } else if (name == "transpose_" || name == "t_") {
      set(subject, {layout.origin == Permuted ? Trusted : Permuted});
    } else if (name == "stride" || name == "strides") {
      strided.insert(variable);
    } else if (layout.origin == Trusted) {
      return;
    } else if ((name == "view" || name == "view_as") && layout.like) {
      StrideUse view{true, function, layout.origin, nameOf(*layout.like).str()};
      if (layout.like->getArg(layout.like->getNumArgs() - 1)->isDefaultArgument())
        view.likeEnd = unit.spelled(layout.like->getRParenLoc()).value_or(Location());
      uses.emplace_back(*where, variable, view);
    } else if ((name == "data" || name.ends_with("data_ptr")) && call.getType()->isPointerType()) {
      std::string spelled = variable ? variable->getNameAsString() : "this tensor";
      uses.push_back({*where, variable, {false, function, layout.origin, spelled}});
    }
  }

  void handOver(const CallExpr &call) {
    if (std::optional<Location> where = unit.expanded(call.getRParenLoc()))
      for (auto [index, arg] : llvm::enumerate(call.arguments()))
        if (isTensor(arg->getType()))
          facts.add(*where, Handover{function, layoutOf(arg).origin, keyOf(*call.getDirectCallee()),
                                     static_cast<int>(index)});
  }

  void bind(const CallExpr &call) {
    if (call.getNumArgs() < 2)
      return;
    const auto *name = dyn_cast<StringLiteral>(plain(call.getArg(0)));
    const Expr *value = plain(call.getArg(1));
    if (const auto *address = dyn_cast<UnaryOperator>(value))
      value = address->getSubExpr();
    const auto *bound = dyn_cast_or_null<FunctionDecl>(declOf(value));
    if (auto where = unit.expanded(call.getRParenLoc()); where && name && bound)
      facts.add(*where, Binding{keyOf(*bound), name->getBytes().str(), bound->getNumParams()});
  }

  const ParsedUnit &unit;
  Facts &facts;
  const std::string function;
  llvm::DenseMap<const ValueDecl *, Layout> variables;
  llvm::DenseSet<const ValueDecl *> strided;
  std::vector<std::tuple<Location, const ValueDecl *, StrideUse>> uses;
};

} // namespace

void observeLayouts(const ParsedUnit &unit, Facts &facts) {
  forEachHostFunction(unit, [&](const FunctionDecl &function) {
    if (function.isDependentContext())
      return;
    Tracker tracker(unit, facts, function);
    forEachNode(function, [&](const Stmt &node) { tracker.visit(node); });
    tracker.finish();
  });
}

} // namespace thcm::hazard
