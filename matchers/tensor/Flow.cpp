#include "matchers/tensor/Flow.h"

#include "matchers/tensor/Ast.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace thcm::tensor {
namespace {

using namespace clang;
using Owners = llvm::SmallSetVector<Owner *, 2>;

/// Where a value is kept: in a local variable, in a lasting holder, or in neither that can be told.
struct Place {
  const VarDecl *local = nullptr;
  const ValueDecl *lasting = nullptr;
};

Place placeOf(const ValueDecl *decl) {
  const auto *variable = dyn_cast<VarDecl>(decl);
  if (!variable || !variable->hasLocalStorage())
    return {.lasting = decl};
  return variable->getType()->isReferenceType() ? Place() : Place{variable};
}

Place placeOf(const Expr *target) {
  target = target->IgnoreParenCasts();
  if (const auto *use = dyn_cast<DeclRefExpr>(target))
    return placeOf(use->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(target)) {
    Place whole = member->isArrow() ? Place() : placeOf(member->getBase());
    return whole.local ? whole : placeOf(member->getMemberDecl());
  }
  const auto *element = dyn_cast<ArraySubscriptExpr>(target);
  if (element && element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
    return placeOf(element->getBase());
  return {};
}

bool mayPoint(QualType type) {
  return !type.isNull() && !isLegacyTensor(type) &&
         (type->isPointerType() || type->isRecordType() || type->isArrayType());
}

/// Whether a function of TH's gives a new tensor over the storage of its argument.
bool makesView(StringRef operation) {
  return operation.starts_with("newWithStorage") ||
         llvm::is_contained({"newWithTensor", "newContiguous", "newNarrow", "newSelect",
                             "newTranspose", "newUnfold", "newView", "newExpand"},
                            operation);
}

/// Whether it gives its first tensor the storage of the next.
bool repoints(StringRef operation) {
  return operation.starts_with("setStorage") ||
         llvm::is_contained({"set", "narrow", "select", "transpose", "unfold", "squeeze",
                             "squeeze1d", "unsqueeze1d", "expand"},
                            operation);
}

/// Reads a body once, in the order in which it is written.
class Reader {
public:
  Reader(Flows &flows, Flow &flow) : flows(flows), flow(flow) {}

  void read(const FunctionDecl &function) {
    for (const ParmVarDecl *parameter : function.parameters()) {
      declare(parameter);
      bool isFollowed = isLegacyTensor(parameter->getType()) || mayPoint(parameter->getType());
      flow.parameters.push_back(isFollowed ? ownerAt({parameter}) : nullptr);
      if (mayPoint(parameter->getType()))
        locals[parameter].borrows.insert(flow.parameters.back());
    }
    depth = 0;
    walk(function.getBody());
    for (Owner *owner : mixed)
      owner->isOutlived |= takesPointers;
  }

private:
  struct Local {
    unsigned depth = 0, loops = 0;
    Owner *owner = nullptr;
    /// What it points into.
    Owners borrows;
  };

  void declare(const VarDecl *variable) { locals[variable] = {depth, loops}; }

  Owner *ownerAt(Place place) {
    if (!place.local && !place.lasting)
      return nullptr;
    Owner *&owner = place.local ? locals[place.local].owner : lasting[place.lasting];
    if (!owner)
      owner = &flow.owners.emplace_back(place.lasting, place.local ? locals[place.local].depth : 0);
    return owner;
  }

  bool isNew(const Expr *value) {
    const auto *call = dyn_cast<CallExpr>(value->IgnoreParenCasts());
    if (!call || !isLegacyTensor(call->getType()))
      return false;
    if (StringRef operation = operationOf(call); !operation.empty())
      return operation.starts_with("new");
    const Flow *callee = flows.of(call->getDirectCallee());
    return !callee || callee->returnsNew;
  }

  void count(Owner &owner, const Expr *taken) {
    owner.counts.push_back({taken, block, jumps, returns});
    owner.isOpen = true;
  }

  /// Calls `visit` on each expression that may give `value` its tensor.
  void forEachSource(const Expr *value, llvm::function_ref<void(const Expr *)> visit) {
    value = value->IgnoreParenCasts();
    if (const auto *choice = dyn_cast<ConditionalOperator>(value)) {
      forEachSource(choice->getTrueExpr(), visit);
      forEachSource(choice->getFalseExpr(), visit);
    } else if (const auto *list = dyn_cast<InitListExpr>(value)) {
      for (const Expr *element : list->inits())
        if (element)
          forEachSource(element, visit);
    } else if (const auto *pair = dyn_cast<BinaryOperator>(value)) {
      forEachSource(pair->isCommaOp() ? pair->getRHS() : pair->getLHS(), visit);
    } else if (isLegacyTensor(value->getType())) {
      llvm::SmallVector<const Expr *> arguments = argumentsReturnedBy(value);
      if (arguments.empty())
        visit(value);
      for (const Expr *argument : arguments)
        forEachSource(argument, visit);
    }
  }

  /// If `value` calls a function that only chooses among the tensors that it is given.
  llvm::SmallVector<const Expr *> argumentsReturnedBy(const Expr *value) {
    const auto *call = dyn_cast<CallExpr>(value);
    const Flow *callee =
        call && !isa<CXXOperatorCallExpr>(call) ? flows.of(call->getDirectCallee()) : nullptr;
    llvm::SmallVector<const Expr *> arguments;
    if (callee && !callee->returnsNew)
      for (auto [argument, parameter] : llvm::zip(call->arguments(), callee->parameters))
        if (parameter && parameter->isPassedBack)
          arguments.push_back(argument);
    return arguments;
  }

  /// Who keeps the memory of `tensor` alive. A storage's is its tensor's.
  void addOwners(const Expr *tensor, Owners &found) {
    forEachSource(tensor, [&](const Expr *source) {
      const auto *field = dyn_cast<MemberExpr>(source);
      if (isNew(source)) {
        Owner *&owner = temporaries[source];
        if (!owner)
          count(*(owner = &flow.owners.emplace_back(nullptr, UINT_MAX)), source);
        found.insert(owner);
      } else if (isa<CallExpr>(source) || (field && isLegacyTensor(field->getBase()->getType()))) {
        for (const Stmt *part : source->children())
          addOwners(cast<Expr>(part), found);
      } else if (Owner *owner = ownerAt(placeOf(source))) {
        found.insert(owner);
      }
    });
  }

  /// Adds the owners that `value` may point into.
  void addLenders(const Expr *value, Owners &found, bool isAddressTaken = false) {
    if (!value || (!isAddressTaken && !mayPoint(value->getType())))
      return;
    if (const auto *use = dyn_cast<DeclRefExpr>(value))
      if (const VarDecl *variable = placeOf(use).local)
        found.insert_range(locals[variable].borrows);
    if (const auto *call = dyn_cast<CallExpr>(value))
      if (const Flow *callee = flows.of(call->getDirectCallee());
          callee && !isa<CXXOperatorCallExpr>(call)) {
        for (auto [argument, parameter] : llvm::zip(call->arguments(), callee->parameters))
          if (parameter && parameter->isReturned)
            addArgument(argument, found);
        return;
      }
    const auto *unary = dyn_cast<UnaryOperator>(value);
    isAddressTaken =
        (unary && unary->getOpcode() == UO_AddrOf) || (isAddressTaken && isa<ParenExpr>(value));
    for (const Stmt *child : value->children())
      if (const auto *part = dyn_cast_or_null<Expr>(child))
        isLegacyTensor(part->getType()) && isa<CallExpr, MemberExpr>(value)
            ? addOwners(part, found)
            : addLenders(part, found, isAddressTaken);
  }

  void addArgument(const Expr *argument, Owners &found) {
    isLegacyTensor(argument->getType()) ? addOwners(argument, found) : addLenders(argument, found);
  }

  void lend(const Owners &lenders, Place target) {
    takesPointers |= !lenders.empty();
    for (Owner *lender : lenders) {
      if (!target.local) {
        lender->isStored = true;
        continue;
      }
      Local &borrower = locals[target.local];
      borrower.borrows.insert(lender);
      lender->isOutlived |= borrower.depth < lender->depth;
      lender->borrowerLoops = std::min(lender->borrowerLoops, borrower.loops);
    }
  }

  void share(const Owners &owners) {
    for (Owner *owner : owners)
      if (owners.size() > 1) {
        owner->isShared = true;
        flow.sharings.emplace_back(owners.front(), owner);
      }
  }

  void repoint(const Expr *tensor) {
    Owners owners;
    addOwners(tensor, owners);
    for (Owner *owner : owners) {
      owner->isRepointed = true;
      owner->strandsPointer |= owner->hasBorrower();
    }
  }

  /// The owners of the tensors that `call` is given, and of those that they are new views of.
  void addOperands(const CallExpr &call, Owners &found) {
    for (const Expr *argument : call.arguments())
      forEachSource(argument, [&](const Expr *source) {
        addOwners(source, found);
        if (makesView(operationOf(source)))
          addOperands(*cast<CallExpr>(source), found);
      });
  }

  void note(HolderUse::Role role, const Owner *owner) {
    if (owner && owner->lasting)
      flow.uses.emplace_back(role, owner->lasting);
  }

  /// Returns whether the function had a reference of its own to hand on.
  bool handOn(const Expr *source) {
    Owner *owner = ownerAt(placeOf(source));
    note(HolderUse::Passes, owner);
    if (!owner || owner->lasting)
      return false;
    owner->isHandedOn = true;
    if (std::exchange(owner->isOpen, false))
      owner->counts.back().isHandedOn = true;
    return !owner->counts.empty();
  }

  /// `target` lets its tensor go, for another.
  void replace(Place target) {
    Owner *owner = ownerAt(target);
    if (!owner)
      return;
    owner->isOutlived |= owner->borrowerLoops != UINT_MAX;
    owner->assignedLoops = std::max(owner->assignedLoops, loops);
    owner->isAssigned = true;
    // The reference that it had may be lost, so a later `free` does not speak for that tensor.
    if (owner->isOpen && (owner->frees.empty() || owner->hasBorrower()))
      note(HolderUse::Shares, owner);
    if (target.lasting && !llvm::is_contained(tested, owner))
      flow.replaced.insert(target.lasting);
  }

  void assign(Place target, const Expr *value, bool replaces) {
    Owners lenders;
    addLenders(value, lenders);
    lend(lenders, target);
    if (replaces && isLegacyTensor(value->getType()))
      replace(target);
    forEachSource(value, [&](const Expr *source) {
      if (target.local && !isNew(source))
        return alias(locals[target.local], ownerAt(placeOf(source)));
      Owner *owner = ownerAt(target);
      if (!isNew(source) || operationOf(source) == "newContiguous")
        note(HolderUse::Shares, owner);
      if (Owners viewed; owner && makesView(operationOf(source))) {
        addOperands(*cast<CallExpr>(source), viewed);
        // The tensor that the holder had keeps the storage, and nothing can free it any more.
        if (!viewed.insert(owner))
          note(HolderUse::Shares, owner);
        share(viewed);
      }
      // A holder that is filled only while it is null never lets a tensor go.
      if ((isNew(source) || handOn(source)) && owner && !llvm::is_contained(tested, owner))
        count(*owner, source);
    });
  }

  void initialise(const VarDecl &variable) {
    bool isReference = variable.getType()->isReferenceType();
    if (Owners lenders; isReference) {
      addLenders(variable.getInit(), lenders, /*isAddressTaken=*/true);
      lend(lenders, {&variable});
    }
    assign(isReference ? Place{&variable} : placeOf(&variable), variable.getInit(),
           /*replaces=*/false);
  }

  /// A variable that is given another's tensor joins that one, unless it already has its own.
  void alias(Local &variable, Owner *source) {
    note(HolderUse::Passes, source);
    if (!source)
      return;
    if (!variable.owner || variable.owner->counts.empty())
      variable.owner = source;
    else if (variable.owner != source)
      llvm::append_values(mixed, source, variable.owner);
  }

  void visitCounting(const CallExpr &call, bool retains) {
    const Expr *subject = subjectOf(call);
    Owner *owner = subject ? ownerAt(placeOf(subject)) : nullptr;
    flow.countings.emplace_back(&call, owner);
    // A retain counts for each tensor that it may be given, and a free only for a certain one.
    if (subject && retains)
      forEachSource(subject, [&](const Expr *source) {
        if (Owner *retained = ownerAt(placeOf(source))) {
          note(HolderUse::Shares, retained);
          count(*retained, &call);
        }
      });
    if (!owner || retains)
      return;
    owner->frees.push_back(&call);
    Owner::Count *last = owner->isOpen ? &owner->counts.back() : nullptr;
    if (last && last->block == block && last->jumps == jumps) {
      last->givenBack = &call;
      last->mayReturnFirst = last->returns != returns;
      owner->isOpen = false;
    }
  }

  void visitCall(const CallExpr &call) {
    StringRef operation = operationOf(&call);
    if (operation == "retain" || operation.starts_with("free"))
      return visitCounting(call, operation == "retain");
    if (const Expr *subject = operation == "newContiguous" ? subjectOf(call) : nullptr)
      note(HolderUse::Shares, ownerAt(placeOf(subject)));
    if (Owners operands; repoints(operation) && subjectOf(call)) {
      addOperands(call, operands);
      share(operands);
      if (operands.size() > 1)
        repoint(subjectOf(call));
    }
    if (!operation.empty())
      return;
    const Flow *callee =
        isa<CXXOperatorCallExpr>(call) ? nullptr : flows.of(call.getDirectCallee());
    const auto *method = dyn_cast<CXXMemberCallExpr>(&call);
    if (callee)
      for (const ValueDecl *holder : callee->replaced)
        replace({.lasting = holder});
    // A function that is given the address of a holder may put another tensor there.
    std::optional<Place> out;
    for (const Expr *argument : call.arguments())
      if (const auto *address = dyn_cast<UnaryOperator>(argument->IgnoreParenImpCasts());
          address && address->getOpcode() == UO_AddrOf &&
          isLegacyTensor(address->getSubExpr()->getType()))
        replace(out.emplace(placeOf(address->getSubExpr())));
    for (auto [index, argument] : llvm::enumerate(call.arguments())) {
      const Owner *parameter =
          callee && index < callee->parameters.size() ? callee->parameters[index] : nullptr;
      // A library's method may keep a pointer in its object, as push_back does.
      bool isKept = parameter ? parameter->isStored
                              : method && !callee && !isLegacyTensor(argument->getType());
      if (Owners lenders; isKept) {
        addArgument(argument, lenders);
        lend(lenders, parameter ? Place() : placeOf(method->getImplicitObjectArgument()));
      }
      if (Owners owners; parameter && parameter->isShared) {
        addOwners(argument, owners);
        for (Owner *owner : owners) {
          owner->isShared = true;
          flow.sharings.emplace_back(owner, parameter);
        }
        if (parameter->isRepointed)
          repoint(argument);
      }
      if (out && parameter && parameter->isHandedOn && isLegacyTensor(argument->getType())) {
        assign(*out, argument, /*replaces=*/false);
        continue;
      }
      forEachSource(argument, [&](const Expr *source) {
        if (parameter &&
            (parameter->isHandedOn || (parameter->counts.empty() && !parameter->frees.empty())))
          handOn(source);
        note(HolderUse::Passes, ownerAt(placeOf(source)));
      });
    }
  }

  void visitReturn(const Expr *value) {
    ++returns;
    if (!value)
      return;
    Owners lenders;
    addLenders(value, lenders);
    takesPointers |= !lenders.empty();
    for (Owner *lender : lenders)
      lender->isReturned = true;
    forEachSource(value, [&](const Expr *source) {
      Owner *owner = ownerAt(placeOf(source));
      if (owner && owner->counts.empty() && llvm::is_contained(flow.parameters, owner))
        owner->isPassedBack = true;
      else
        flow.returnsNew |= isNew(source) || handOn(source);
    });
  }

  /// The holder that `condition` finds to be null, as `!cache` does.
  Owner *testedBy(const Expr *condition) {
    const Expr *test = condition ? condition->IgnoreParenImpCasts() : nullptr;
    const auto *negation = dyn_cast_or_null<UnaryOperator>(test);
    const auto *equality = dyn_cast_or_null<BinaryOperator>(test);
    const Expr *subject = negation && negation->getOpcode() == UO_LNot ? negation->getSubExpr()
                          : equality && equality->getOpcode() == BO_EQ ? equality->getLHS()
                                                                       : nullptr;
    const ValueDecl *holder = subject ? placeOf(subject).lasting : nullptr;
    return holder && isLegacyTensor(subject->IgnoreParenImpCasts()->getType())
               ? ownerAt({.lasting = holder})
               : nullptr;
  }

  void walk(const Stmt *code) {
    if (!code)
      return;
    if (const auto *declarations = dyn_cast<DeclStmt>(code)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl)) {
          declare(variable);
          walk(variable->getInit());
          if (variable->getInit())
            initialise(*variable);
        }
      return;
    }

    bool isLoop = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(code);
    bool opens = isLoop || isa<CompoundStmt, IfStmt, SwitchCase, AbstractConditionalOperator>(code);
    const auto *choice = dyn_cast<IfStmt>(code);
    for (const Stmt *child : code->children()) {
      llvm::SaveAndRestore inBlock(block, !opens ? block : isa<CompoundStmt>(code) ? code : child);
      llvm::SaveAndRestore deeper(depth, depth + (isLoop || isa<CompoundStmt>(code)));
      llvm::SaveAndRestore inLoop(loops, loops + isLoop);
      tested.push_back(choice && child == choice->getThen() ? testedBy(choice->getCond())
                                                            : nullptr);
      walk(child);
      tested.pop_back();
    }

    if (const auto *write = dyn_cast<BinaryOperator>(code);
        write && write->getOpcode() == BO_Assign) {
      assign(placeOf(write->getLHS()), write->getRHS(), /*replaces=*/true);
    } else if (const auto *call = dyn_cast<CallExpr>(code)) {
      visitCall(*call);
    } else if (const auto *exit = dyn_cast<ReturnStmt>(code)) {
      visitReturn(exit->getRetValue());
    } else if (isa<BreakStmt, ContinueStmt, GotoStmt>(code)) {
      ++jumps;
    }
  }

  Flows &flows;
  Flow &flow;
  std::map<const VarDecl *, Local> locals;
  llvm::DenseMap<const ValueDecl *, Owner *> lasting;
  llvm::DenseMap<const Expr *, Owner *> temporaries;
  std::vector<const Owner *> tested;
  /// The owners that were given each other's tensors, so that a pointer may be into any of them.
  std::vector<Owner *> mixed;
  bool takesPointers = false;
  const Stmt *block = nullptr;
  /// The parameters are as deep as the body's own variables.
  unsigned depth = 1, loops = 0, jumps = 0, returns = 0;
};

} // namespace

const Flow *Flows::of(const FunctionDecl *function) {
  if (!function || !function->getBody(function))
    return nullptr;
  if (auto [entry, isNew] = known.try_emplace(function); !isNew)
    return entry->second.get();
  auto flow = std::make_unique<Flow>();
  Reader(*this, *flow).read(*function);
  return (known[function] = std::move(flow)).get();
}

} // namespace thcm::tensor
