#include "matchers/tensor/Lifetimes.h"

#include "matchers/tensor/Ast.h"
#include "matchers/tensor/Flow.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace thcm::tensor {
namespace {

using namespace clang;

class Recorder final : public ConstDynamicRecursiveASTVisitor {
public:
  Recorder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts), effects(unit) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() && !function->isDependentContext())
      functions.push_back(function);
    return true;
  }

  bool VisitIfStmt(const IfStmt *choice) override {
    const Stmt *body = choice->getThen();
    if (const auto *block = dyn_cast_or_null<CompoundStmt>(body); block && block->size() == 1)
      body = block->body_front();
    if (isa_and_present<CallExpr>(body) && !choice->getElse() && !choice->hasInitStorage() &&
        choice->getCond() && effects.of(*choice->getCond()) == Effects::None)
      guarded.insert(body);
    return true;
  }

  void record() {
    findKeepers();
    for (const FunctionDecl *function : functions)
      if (auto where = unit.expanded(function->getLocation()); where && flows.of(function))
        record(*flows.of(function), *where);
  }

private:
  /// A pointer stays good after its own tensor has let the storage go, if a leaked view has it.
  void findKeepers() {
    llvm::EquivalenceClasses<const void *> storages;
    auto keyOf = [](const Owner *owner) {
      return owner->lasting ? static_cast<const void *>(owner->lasting) : owner;
    };
    std::vector<const Owner *> owners;
    llvm::DenseSet<const void *> freed, lent, stranding;
    for (const FunctionDecl *function : functions)
      if (const Flow *flow = flows.of(function)) {
        llvm::append_range(owners, llvm::make_pointer_range(flow->owners));
        for (auto [one, other] : flow->sharings)
          storages.unionSets(keyOf(one), keyOf(other));
      }
    for (const Owner *owner : owners) {
      if (!owner->frees.empty())
        freed.insert(keyOf(owner));
      if (owner->lasting ? owner->hasBorrower() : owner->lends())
        lent.insert(keyOf(owner));
    }
    for (const Owner *owner : owners)
      if (const void *key = keyOf(owner);
          storages.contains(key) &&
          (owner->strandsPointer ||
           (lent.contains(key) && (freed.contains(key) || (owner->lasting && owner->isRepointed)))))
        stranding.insert(storages.getLeaderValue(key));
    for (const Owner *owner : owners)
      if (storages.contains(keyOf(owner)) &&
          stranding.contains(storages.getLeaderValue(keyOf(owner))))
        keepers.insert(owner);
  }

  bool lends(const Owner &owner) const { return owner.lends() || keepers.contains(&owner); }

  void record(const Flow &flow, const Location &function) {
    llvm::DenseSet<const Expr *> needed;
    for (const Owner &owner : flow.owners)
      if (owner.lasting || lends(owner))
        recordLeaks(owner, function, needed);
    for (auto [role, holder] : flow.uses)
      facts.add(function, HolderUse{role, symbolOf(unit, *holder)});

    for (auto [call, owner] : flow.countings) {
      Counting counting{Counting::Local, 0, needed.contains(call), guarded.contains(call)};
      if (owner && owner->lasting && isNamedDirectly(*call))
        counting = {Counting::Lasting, symbolOf(unit, *owner->lasting), counting.isNeeded,
                    counting.isGuarded};
      else if (owner && !owner->isAssigned && owner->counts.empty() &&
               llvm::is_contained(flow.parameters, owner))
        counting.holder = Counting::Lent;
      if (std::optional<Location> key = unit.spelled(call->getRParenLoc()))
        facts.add(*key, counting);
    }
  }

  /// Whether the call's tensor is the holder itself, and not a local copy of it.
  static bool isNamedDirectly(const CallExpr &call) {
    const auto *use = dyn_cast<DeclRefExpr>(subjectOf(call));
    const auto *variable = use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
    return !variable || !variable->hasLocalStorage();
  }

  /// Adds to `needed` the calls of `retain` and `free` that have to keep counting.
  void recordLeaks(const Owner &owner, const Location &function,
                   llvm::DenseSet<const Expr *> &needed) {
    Symbol holder = owner.lasting ? symbolOf(unit, *owner.lasting) : 0;
    if (holder && lends(owner))
      facts.add(function, HolderUse{HolderUse::Lends, holder});
    bool leaks = false;
    llvm::DenseSet<const CallExpr *> paired;
    for (const Owner::Count &count : owner.counts) {
      bool escapesFirst = count.mayReturnFirst && (owner.isReturned || owner.isStored);
      if (count.isHandedOn || (count.givenBack && !escapesFirst)) {
        paired.insert(count.givenBack);
      } else if (operationOf(count.taken) == "retain") {
        if (lends(owner))
          leaks = needed.insert(count.taken).second;
      } else if (std::optional<Extent> extent = placeToEdit(unit, *count.taken)) {
        facts.add(extent->start(), Leak{extent->range.end, holder});
        leaks |= !holder;
      }
    }
    for (const CallExpr *call : owner.frees)
      if (leaks && !paired.contains(call))
        needed.insert(call);
  }

  const ParsedUnit &unit;
  Facts &facts;
  EffectFinder effects;
  Flows flows;
  std::vector<const FunctionDecl *> functions;
  llvm::DenseSet<const Stmt *> guarded;
  llvm::DenseSet<const Owner *> keepers;
};

} // namespace

void observeLifetimes(const ParsedUnit &unit, Facts &facts) {
  if (unit.tree().holdsThc())
    return;
  Recorder recorder(unit, facts);
  recorder.TraverseAST(unit.ast());
  recorder.record();
}

} // namespace thcm::tensor
