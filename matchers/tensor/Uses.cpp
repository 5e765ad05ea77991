#include "matchers/tensor/Uses.h"

#include "matchers/tensor/Ast.h"
#include "matchers/tensor/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace thcm::tensor {

using namespace clang;

namespace {

bool isTensor(const Expr *expression) {
  return expression && !tensorTypeOf(expression->getType()).empty();
}

class UseFinder final : public ConstDynamicRecursiveASTVisitor {
public:
  UseFinder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitIfStmt(const IfStmt *statement) override { return test(statement->getCond()); }
  bool VisitWhileStmt(const WhileStmt *statement) override { return test(statement->getCond()); }
  bool VisitForStmt(const ForStmt *statement) override { return test(statement->getCond()); }
  bool VisitDoStmt(const DoStmt *statement) override { return test(statement->getCond()); }
  bool VisitConditionalOperator(const ConditionalOperator *choice) override {
    return test(choice->getCond());
  }
  bool VisitUnaryOperator(const UnaryOperator *operation) override {
    return operation->getOpcode() != UO_LNot || test(operation->getSubExpr());
  }

  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    const Expr *left = operation->getLHS(), *right = operation->getRHS();
    if (operation->isLogicalOp())
      return test(left) && test(right);
    if (operation->isEqualityOp() && (isTensor(left) || isTensor(right)))
      compare(*operation);
    return true;
  }

  bool VisitCastExpr(const CastExpr *cast) override {
    const Expr *from = cast->getSubExpr();
    if (cast->getCastKind() == CK_PointerToBoolean)
      return test(from);
    if (isNull(from)) {
      if (isTensor(cast) && !isTensor(from))
        addNull(*cast);
      return true;
    }
    auto reaches = [](const Expr *pointer) {
      return isTensor(pointer) || holdsTensor(pointer->getType()->getPointeeType());
    };
    if (llvm::is_contained({CK_BitCast, CK_IntegralToPointer, CK_PointerToIntegral},
                           cast->getCastKind()) &&
        reaches(cast) != reaches(from))
      escape(cast->getExprLoc(), nameFor(*cast) + " passes through a pointer of another type");
    return true;
  }

  // The list as it is written, which is the one that is traversed, may lack its conversions.
  bool VisitInitListExpr(const InitListExpr *list) override {
    for (const Expr *value : (list->isSemanticForm() ? list : list->getSemanticForm())->inits())
      if (const auto *inner = dyn_cast_or_null<InitListExpr>(value))
        VisitInitListExpr(inner);
      else if (const auto *cast = dyn_cast_or_null<ImplicitCastExpr>(value))
        VisitCastExpr(cast);
    return true;
  }

  bool VisitMemberExpr(const MemberExpr *member) override {
    if (StringRef type = tensorTypeOf(member->getBase()->getType()); !type.empty())
      add(member->getMemberLoc(), FieldUse{type.str()});
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const Expr *subject = operationOf(call).empty() ? nullptr : subjectOf(*call);
    if (subject &&
        !call->getDirectCallee()->getName().starts_with(tensorTypeOf(subject->getType())))
      add(call->getRParenLoc(), PointerUse{PointerUse::Mistyped});
    return true;
  }

  bool VisitVarDecl(const VarDecl *variable) override {
    if (variable->hasInit())
      initialised[variable->getInit()->IgnoreParens()] = variable;
    if (!holdsTensor(variable->getType()))
      return true;
    const auto *function = dyn_cast<FunctionDecl>(variable->getDeclContext());
    if (function && function->hasAttr<CUDAGlobalAttr>())
      escape(variable->getLocation(), "'" + variable->getName() + "' is used in a kernel");
    if (function && function->doesThisDeclarationHaveABody() && seen.insert(function).second)
      wantBranchesOf(*function);
    return true;
  }

private:
  bool isNull(const Expr *expression) const {
    return expression->IgnoreParenImpCasts()->isNullPointerConstant(
               unit.ast(), Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull;
  }

  std::string nameFor(const CastExpr &cast) const {
    const NamedDecl *named = initialised.lookup(&cast);
    if (const auto *use = dyn_cast<DeclRefExpr>(cast.IgnoreParenCasts()); use && !named)
      named = use->getDecl();
    return named ? "'" + named->getNameAsString() + "'" : "a tensor";
  }

  /// A branch with no legacy name in it may still test a tensor or read its fields.
  void wantBranchesOf(const FunctionDecl &function) {
    auto begin = unit.expanded(function.getBeginLoc()), end = unit.expanded(function.getEndLoc());
    for (const Location &branch : skipped)
      if (begin && end && *begin < branch && branch < *end)
        facts.add(branch, Wanted{});
  }

  bool test(const Expr *condition) {
    if (auto extent = isTensor(condition) ? placeToEdit(unit, *condition) : std::nullopt)
      facts.add(extent->file->at(extent->file->tokenAt(extent->range.end - 1)),
                PointerUse{PointerUse::Test, extent->range});
    return true;
  }

  void addNull(const CastExpr &cast) {
    const VarDecl *variable = initialised.lookup(&cast);
    bool isLeftOut =
        variable && !isa<ParmVarDecl>(variable) && !variable->getType().isConstQualified();
    if (std::optional<Extent> extent = placeToEdit(unit, *cast.getSubExpr()))
      facts.add(
          extent->start(),
          PointerUse{isLeftOut ? PointerUse::NullInitializer : PointerUse::Null, extent->range});
  }

  /// Its sides are edited where they are spelled next to its sign.
  void compare(const BinaryOperator &comparison) {
    const Expr *left = comparison.getLHS(), *right = comparison.getRHS();
    std::optional<Location> sign = unit.spelled(comparison.getOperatorLoc());
    if (!sign)
      return;
    const SourceFile &file = unit.tree().file(sign->file);
    size_t token = file.tokenAt(sign->offset);
    PointerUse use{isNull(left)    ? PointerUse::NullFirst
                   : isNull(right) ? PointerUse::NullSecond
                   : tensorTypeOf(left->getType()).ends_with("Storage")
                       ? PointerUse::StorageComparison
                       : PointerUse::Comparison};
    for (const Extent &extent : spellingsOf(unit, left->getSourceRange()))
      if (extent.file == &file && file.tokenAt(extent.range.end) == token)
        use.left = extent.range;
    for (const Extent &extent : spellingsOf(unit, right->getSourceRange()))
      if (extent.file == &file && file.tokenAt(extent.range.begin) == token + 1)
        use.right = extent.range;
    if (!use.left.empty() && !use.right.empty())
      facts.add(*sign, use);
  }

  /// A token of a library's macro, such as NULL, counts as written where that macro is used.
  void add(SourceLocation loc, auto fact) {
    const SourceManager &sources = unit.ast().getSourceManager();
    while (!unit.spelled(loc) && loc.isMacroID())
      loc = sources.getImmediateMacroCallerLoc(loc);
    if (std::optional<Location> where = unit.spelled(loc))
      facts.add(*where, std::move(fact));
  }

  void escape(SourceLocation loc, const Twine &why) {
    if (std::optional<Location> where = unit.expanded(loc))
      facts.add(*where, Escape{why.str()});
  }

  const ParsedUnit &unit;
  Facts &facts;
  const std::vector<Location> skipped = unit.skippedBranches();
  llvm::DenseMap<const Expr *, const VarDecl *> initialised;
  llvm::DenseSet<const FunctionDecl *> seen;
};

} // namespace

StringRef tensorTypeOf(QualType type) {
  const RecordDecl *record =
      !type.isNull() && type->isPointerType() ? type->getPointeeType()->getAsRecordDecl() : nullptr;
  return record && record->getIdentifier() && kindOf(record->getName()) ? record->getName() : "";
}

bool holdsTensor(QualType type) {
  if (type.isNull())
    return false;
  type = QualType(type->getBaseElementTypeUnsafe(), 0);
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record)
    return !tensorTypeOf(type).empty();
  return !(record->getIdentifier() && kindOf(record->getName())) &&
         llvm::any_of(record->fields(),
                      [](const FieldDecl *field) { return holdsTensor(field->getType()); });
}

StringRef operationOf(const Expr *expression) {
  const auto *call =
      dyn_cast_or_null<CallExpr>(expression ? expression->IgnoreParenCasts() : nullptr);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  auto operation =
      callee && callee->getIdentifier() ? operationOf(callee->getName()) : std::nullopt;
  return operation ? operation->second : "";
}

const Expr *subjectOf(const CallExpr &call) {
  for (const Expr *argument : call.arguments())
    if (isTensor(argument->IgnoreParenCasts()))
      return argument->IgnoreParenCasts();
  return nullptr;
}

void observeTensors(const ParsedUnit &unit, Facts &facts) {
  if (!unit.tree().holdsThc())
    UseFinder(unit, facts).TraverseAST(unit.ast());
}

} // namespace thcm::tensor
