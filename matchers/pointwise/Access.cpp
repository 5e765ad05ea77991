// A forward data-flow analysis over Clang's CFG, which follows operands into the tree's own
// functions. It knows a short list of harmless uses; any other use means real addresses, which
// are always right.
#include "matchers/pointwise/Access.h"

#include "matchers/pointwise/Aliases.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/CFG.h"

namespace thcm::pointwise {
namespace {

using namespace clang;

constexpr int MaxCallDepth = 16;

/// The operands that have been written on every path to a point, and on some path.
struct Written {
  Operands always = 0, sometimes = 0;

  Written join(Written other) const { return {always & other.always, sometimes | other.sometimes}; }
  bool operator==(const Written &) const = default;
};

bool dependsOnLaunch(StringRef name) {
  return llvm::is_contained<std::initializer_list<StringRef>, StringRef>(
             {"threadIdx", "blockIdx", "blockDim", "gridDim", "__activemask"}, name) ||
         (name.starts_with("__") && name.contains("sync")) || name.starts_with("__shfl");
}

class Analysis {
public:
  Analysis(const ParsedUnit &unit, ArrayRef<QualType> elements,
           std::vector<const FunctionDecl *> &bodies)
      : unit(unit), elements(elements), bodies(bodies) {
    result.operands.resize(elements.size());
  }

  FunctorAccess run(const FunctionDecl &call, bool byReference) {
    Aliases aliases;
    for (auto [index, param] : llvm::enumerate(call.parameters().take_front(elements.size()))) {
      Alias operand{1U << index, byReference ? Form::Element : Form::Pointer};
      if (!aliases.bind(*param, operand))
        byReference ? read(operand) : escape(operand);
    }
    follow(call, aliases);
    for (auto [index, operand] : llvm::enumerate(result.operands))
      operand.mustWrite = operand.mayWrite && (written.always & (1U << index));
    return result;
  }

private:
  void needAddresses(StringRef why) {
    if (result.needsAddresses.empty())
      result.needsAddresses = why;
  }

  /// With copies in registers, a write no longer shows through another name for the same memory.
  void touch(Alias alias) {
    for (auto [i, changed] : llvm::enumerate(elements)) {
      if (!(written.sometimes & (1U << i)))
        continue;
      if (alias.operands & OtherMemory)
        needAddresses("it reads other memory after writing an operand");
      for (auto [j, used] : llvm::enumerate(elements))
        if (i != j && (alias.operands & (1U << j)) && ASTContext::hasSameType(changed, used))
          needAddresses("it uses one operand after writing another, which may be the same tensor");
    }
  }

  void read(Alias alias) {
    touch(alias);
    for (auto [index, operand] : llvm::enumerate(result.operands))
      operand.reads |= (alias.operands & ~written.always & (1U << index)) != 0;
  }

  void write(Alias alias) {
    if (alias.operands & OtherMemory)
      needAddresses("it writes to memory that is not an operand");
    if (!alias.whole)
      read(alias);
    touch(alias);
    for (auto [index, operand] : llvm::enumerate(result.operands))
      operand.mayWrite |= (alias.operands & (1U << index)) != 0;
    written.sometimes |= alias.operands;
    written.always |= alias.whole ? alias.operands : 0;
  }

  void update(Alias alias) {
    read(alias);
    write(alias);
  }

  void escape(Alias alias) {
    if (alias.operands != OtherMemory)
      needAddresses("it computes with an operand's address, or passes it on");
    alias.whole = false;
    alias.isConst ? read(alias) : write(alias);
  }

  /// Runs `function` from the current state, and leaves the state at its exit.
  void follow(const FunctionDecl &function, Aliases &aliases) {
    const FunctionDecl *definition = function.getDefinition();
    CFG::BuildOptions options;
    options.setAllAlwaysAdd();
    std::unique_ptr<CFG> cfg;
    if (definition && definition->getBody() && depth < MaxCallDepth && !unit.hasError(*definition))
      cfg = CFG::buildCFG(definition, definition->getBody(), &unit.ast(), options);
    if (!cfg) {
      if (!aliases.empty())
        needAddresses("an operand reaches code that is missing, or has an error in some branch");
      return;
    }
    if (!aliases.empty())
      bodies.push_back(definition);

    ++depth;
    llvm::DenseMap<const CFGBlock *, Written> atEntry{{&cfg->getEntry(), written}};
    for (llvm::SmallVector<const CFGBlock *> pending{&cfg->getEntry()}; !pending.empty();) {
      const CFGBlock *block = pending.pop_back_val();
      written = atEntry[block];
      for (const CFGElement &element : *block)
        if (auto statement = element.getAs<CFGStmt>())
          step(*statement->getStmt(), aliases, *definition);
      for (const CFGBlock *next : block->succs()) {
        if (!next)
          continue;
        auto [known, isNew] = atEntry.try_emplace(next, written);
        Written joined = known->second.join(written);
        if (std::exchange(known->second, joined) != joined || isNew)
          pending.push_back(next);
      }
    }
    written = atEntry.lookup(&cfg->getExit());
    --depth;
  }

  /// Applies what `node` does with its direct children.
  void step(const Stmt &node, Aliases &aliases, const FunctionDecl &function) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
      if (name->getDecl()->getIdentifier() && dependsOnLaunch(name->getDecl()->getName()))
        result.launchDependence = name->getDecl()->getName();
    } else if (const auto *call = dyn_cast<CallExpr>(&node)) {
      stepCall(*call, aliases);
    } else if (const auto *construct = dyn_cast<CXXConstructExpr>(&node)) {
      for (const Expr *arg : construct->arguments())
        if (auto alias = aliases.of(arg))
          isOpaque(*construct->getConstructor()) ? passToLibrary(*alias) : escape(*alias);
    } else if (const auto *declaration = dyn_cast<DeclStmt>(&node)) {
      const auto *variable = dyn_cast<VarDecl>(declaration->getSingleDecl());
      if (auto alias = aliases.of(variable ? variable->getInit() : nullptr))
        if (!aliases.bind(*variable, *alias))
          escape(*alias);
    } else if (!isa<ReturnStmt>(node) || !function.getReturnType()->isReferenceType()) {
      stepOperator(node, aliases);
    }
  }

  void stepOperator(const Stmt &node, const Aliases &aliases) {
    const auto *cast = dyn_cast<CastExpr>(&node);
    const auto *binary = dyn_cast<BinaryOperator>(&node);
    const auto *unary = dyn_cast<UnaryOperator>(&node);
    if (isa<UnaryExprOrTypeTraitExpr>(node) || (cast && cast->getCastKind() == CK_ToVoid) ||
        (binary && binary->isCommaOp()))
      return;
    for (const Stmt *child : node.children()) {
      std::optional<Alias> alias = aliases.of(dyn_cast_or_null<Expr>(child));
      if (!alias)
        continue;
      bool isElement = alias->form == Form::Element;
      if (isElement && cast && cast->getCastKind() == CK_LValueToRValue)
        read(*alias);
      else if (isElement && binary && binary->isAssignmentOp())
        binary->isCompoundAssignmentOp() ? update(*alias) : write(*alias);
      else if (isElement && unary && unary->isIncrementDecrementOp())
        update(*alias);
      else if (!aliases.passesOn(node, *alias))
        escape(*alias);
    }
  }

  /// Library and compiler-written functions are judged by their signatures.
  bool isOpaque(const FunctionDecl &function) const {
    return function.isImplicit() || function.isDefaulted() ||
           !unit.expanded(function.getLocation());
  }

  void passToLibrary(Alias alias) {
    bool isOnlyRead = alias.form == Form::Element && alias.isConst;
    isOnlyRead ? read(alias) : escape(alias);
  }

  void stepCall(const CallExpr &call, const Aliases &aliases) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (callee && callee->getDefinition())
      callee = callee->getDefinition();
    bool opaque = !callee || isOpaque(*callee);
    const auto *asOperator = dyn_cast<CXXOperatorCallExpr>(&call);
    bool assigns = opaque && asOperator && asOperator->isAssignmentOp();

    // The object of a method, or what a library's assignment operator assigns to.
    ArrayRef<const Expr *> args(call.getArgs(), call.getNumArgs());
    const Expr *object = nullptr;
    if (const auto *method = dyn_cast<CXXMemberCallExpr>(&call))
      object = method->getImplicitObjectArgument();
    else if (assigns || (asOperator && isa_and_nonnull<CXXMethodDecl>(callee)))
      object = args.consume_front();

    Aliases inCallee;
    for (auto [index, arg] : llvm::enumerate(args)) {
      std::optional<Alias> alias = opaque ? aliases.ofArgument(*arg) : aliases.of(arg);
      if (!alias)
        continue;
      if (opaque)
        passToLibrary(*alias);
      else if (index >= callee->getNumParams() ||
               !inCallee.bind(*callee->getParamDecl(index), *alias))
        escape(*alias);
    }
    if (std::optional<Alias> target = aliases.of(object)) {
      if (assigns)
        asOperator->getOperator() == OO_Equal ? write(*target) : update(*target);
      else
        opaque ? passToLibrary(*target) : escape(*target);
    }
    if (!opaque)
      follow(*callee, inCallee);
  }

  const ParsedUnit &unit;
  ArrayRef<QualType> elements;
  std::vector<const FunctionDecl *> &bodies;
  FunctorAccess result;
  Written written;
  int depth = 0;
};

} // namespace

FunctorAccess analyzeAccess(const ParsedUnit &unit, const FunctionDecl &call,
                            ArrayRef<QualType> elements, bool byReference,
                            std::vector<const FunctionDecl *> &bodies) {
  return Analysis(unit, elements, bodies).run(call, byReference);
}

} // namespace thcm::pointwise
