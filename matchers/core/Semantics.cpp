#include "matchers/core/Semantics.h"

#include "matchers/core/Ast.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

namespace thcm {
namespace {

using namespace clang;

Reference::Entity entityOf(const NamedDecl &decl) {
  const NamedDecl *named = decl.getUnderlyingDecl();
  if (named->getAsFunction())
    return Reference::Function;
  if (isa<TypeDecl, ClassTemplateDecl, TypeAliasTemplateDecl>(named))
    return Reference::Type;
  if (isa<FieldDecl, IndirectFieldDecl>(named))
    return Reference::Field;
  if (isa<ParmVarDecl>(named))
    return Reference::Parameter;
  if (const auto *variable = dyn_cast<VarDecl>(named))
    return variable->hasLocalStorage() ? Reference::Local : Reference::Static;
  return Reference::Other;
}

bool isDefinition(const NamedDecl &decl) {
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    return function->isThisDeclarationADefinition();
  if (const auto *tag = dyn_cast<TagDecl>(&decl))
    return tag->isThisDeclarationADefinition();
  const auto *variable = dyn_cast<VarDecl>(&decl);
  return !variable || variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
}

bool anyPart(const Stmt &code, llvm::function_ref<bool(const Stmt &)> test) {
  return test(code) || llvm::any_of(code.children(), [&](const Stmt *child) {
           return child && anyPart(*child, test);
         });
}

bool hasTensorOperand(const Stmt &code) {
  return llvm::any_of(code.children(), [](const Stmt *child) {
    const auto *operand = dyn_cast_or_null<Expr>(child);
    return operand && isLegacyTensor(operand->getType());
  });
}

class Recorder final : public ConstDynamicRecursiveASTVisitor {
public:
  Recorder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts), effects(unit) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitNamedDecl(const NamedDecl *decl) override {
    // A template is visited again as what it declares.
    if (isa<RedeclarableTemplateDecl, UsingDecl>(decl))
      return true;
    return refer(decl->getLocation(), decl,
                 isDefinition(*decl) ? Reference::Definition : Reference::Declaration);
  }
  bool VisitDeclRefExpr(const DeclRefExpr *use) override {
    return refer(use->getLocation(), use->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *use) override {
    return refer(use->getMemberLoc(), use->getMemberDecl());
  }
  bool VisitOverloadExpr(const OverloadExpr *use) override {
    for (const NamedDecl *candidate : use->decls())
      refer(use->getNameLoc(), candidate, Reference::Candidate);
    return true;
  }
  bool VisitDesignatedInitExpr(const DesignatedInitExpr *value) override {
    for (const DesignatedInitExpr::Designator &step : value->designators())
      if (step.isFieldDesignator())
        refer(step.getFieldLoc(), step.getFieldDecl());
    return true;
  }
  bool TraverseConstructorInitializer(const CXXCtorInitializer *value) override {
    if (value->isWritten() && value->isAnyMemberInitializer())
      refer(value->getMemberLocation(), value->getAnyMember());
    return ConstDynamicRecursiveASTVisitor::TraverseConstructorInitializer(value);
  }
  bool VisitTagTypeLoc(TagTypeLoc type) override {
    return refer(type.getNameLoc(), type.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override {
    return refer(type.getNameLoc(), type.getDecl());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc type) override {
    return refer(type.getNameLoc(), type.getDecl());
  }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc type) override {
    return refer(type.getNameLoc(), type.getDecl());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return refer(type.getTemplateNameLoc(),
                 type.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc qualifier) override {
    if (qualifier)
      if (NamespaceAndPrefixLoc space = qualifier.getAsNamespaceAndPrefix())
        refer(qualifier.getLocalBeginLoc(), space.Namespace);
    return ConstDynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(qualifier);
  }

  bool VisitStmt(const Stmt *code) override {
    auto note = [&](const Stmt *statement) {
      if (const auto *expression = dyn_cast_or_null<Expr>(statement))
        statements.insert(expression->IgnoreImplicit());
    };
    if (isa<CompoundStmt>(code) && !valued.contains(code))
      llvm::for_each(code->children(), note);
    else if (const auto *block = dyn_cast<StmtExpr>(code))
      valued.insert(block->getSubStmt());
    else if (const auto *choice = dyn_cast<IfStmt>(code))
      llvm::for_each(std::array{choice->getThen(), choice->getElse()}, note);
    else if (const auto *loop = dyn_cast<DoStmt>(code))
      note(loop->getBody());
    else if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchCase, LabelStmt>(code))
      note(llvm::to_vector(code->children()).back());
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    if (isa<CXXOperatorCallExpr>(call))
      return true;
    const FunctionDecl *callee = call->getDirectCallee();
    CallFact fact{.isCuda = unit.ast().getLangOpts().CUDA != 0,
                  .isStatement = statements.contains(call)};
    for (const Expr *argument : call->arguments())
      if (!argument->isDefaultArgument())
        fact.argTypes.push_back(addOperand(*argument));
    std::optional<Location> key = unit.spelled(call->getRParenLoc());
    if (key && callee && callee->getIdentifier() && !call->isInstantiationDependent()) {
      fact.callee = callee->getName();
      fact.origin = describe(*callee).origin;
      facts.add(*key, std::move(fact));
    }
    return true;
  }

  // A call that does not compile, such as one of a function that the reference lacks.
  bool VisitRecoveryExpr(const RecoveryExpr *call) override {
    for (const Expr *argument : call->subExpressions())
      addOperand(*argument);
    return true;
  }

  // TH's own macros, such as THMin, put each argument in parentheses.
  bool VisitParenExpr(const ParenExpr *argument) override {
    if (argument->getLParen().isMacroID() &&
        unit.originOf(argument->getLParen(), /*isSpelled=*/true) == Origin::Legacy)
      addOperand(*argument->getSubExpr());
    return true;
  }

private:
  const Reference &describe(const NamedDecl &decl) {
    auto [entry, isNew] = described.try_emplace(&decl);
    if (isNew)
      entry->second = {entityOf(decl), Reference::Use, originOf(unit, decl), symbolOf(unit, decl)};
    return entry->second;
  }

  bool refer(SourceLocation name, const NamedDecl *decl, Reference::Role role = Reference::Use) {
    if (!decl || !(decl->getIdentifier() || isa<CXXConstructorDecl>(decl)))
      return true;
    for (const Extent &extent : spellingsOf(unit, name)) {
      Reference reference = describe(*decl);
      reference.role = role;
      reference.end = extent.range.end;
      facts.add(extent.start(), reference);
    }
    return true;
  }

  std::string nameOf(QualType type) {
    if (type.isNull() || type->isDependentType())
      return "";
    type = type.getCanonicalType().getUnqualifiedType();
    auto [entry, isNew] = typeNames.try_emplace(type);
    if (isNew)
      entry->second = type.getAsString(unit.ast().getPrintingPolicy());
    return entry->second;
  }

  /// Whether some rule may edit this part of an expression.
  bool mayBeEdited(const Stmt &code) const {
    if (const auto *use = dyn_cast<DeclRefExpr>(&code)) {
      const IdentifierInfo *name = use->getDecl()->getIdentifier();
      return isa<FunctionDecl>(use->getDecl()) ||
             (name && cxxKeywords.get(name->getName()).isKeyword(cxx()));
    }
    if (isa<ImplicitCastExpr, ParenExpr>(code))
      return false;
    return isa<CallExpr, CompoundLiteralExpr, UnaryExprOrTypeTraitExpr, LambdaExpr, StmtExpr,
               RecoveryExpr>(code) ||
           hasTensorOperand(code);
  }

  /// Returns its type.
  std::string addOperand(const Expr &argument) {
    const Expr &written = *argument.IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
    Operand operand{.type = nameOf(written.getType()), .parameterType = nameOf(argument.getType())};
    llvm::SmallVector<Extent, 2> extents = spellingsOf(unit, argument.getSourceRange());
    if (extents.empty())
      return operand.type;
    operand.precedence = precedenceOf(argument);
    operand.effects = effects.of(argument);
    operand.isPlain = !anyPart(written, [&](const Stmt &part) { return mayBeEdited(part); });
    operand.readsTensors = anyPart(written, [](const Stmt &part) {
      return isa<CallExpr, MemberExpr>(part) && hasTensorOperand(part);
    });
    if (const auto *use = dyn_cast<DeclRefExpr>(&written))
      operand.variable = describe(*use->getDecl()).symbol;
    else if (const auto *member = dyn_cast<MemberExpr>(&written))
      operand.variable = describe(*member->getMemberDecl()).symbol;
    if (!written.isInstantiationDependent())
      evaluate(written, operand);
    for (const Extent &extent : extents) {
      operand.end = extent.range.end;
      facts.add(extent.start(), operand);
    }
    return operand.type;
  }

  void evaluate(const Expr &written, Operand &operand) const {
    operand.isNull = written.IgnoreParenCasts()->isNullPointerConstant(
                         unit.ast(), Expr::NPC_NeverValueDependent) != Expr::NPCK_NotNull;
    Expr::EvalResult result;
    if (operand.effects != Effects::None || !written.getType()->isArithmeticType() ||
        !written.EvaluateAsRValue(result, unit.ast()))
      return;
    operand.isConstant = result.Val.isInt() || result.Val.isFloat();
    if (result.Val.isInt()) {
      operand.value = result.Val.getInt().roundToDouble(result.Val.getInt().isSigned());
    } else if (result.Val.isFloat()) {
      bool isRounded = false;
      result.Val.getFloat().convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven,
                                    &isRounded);
      operand.value = result.Val.getFloat().convertToDouble();
    }
  }

  static const LangOptions &cxx() {
    static const LangOptions Options = [] {
      LangOptions options;
      options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus20 = options.Bool = true;
      return options;
    }();
    return Options;
  }

  const ParsedUnit &unit;
  Facts &facts;
  EffectFinder effects;
  mutable IdentifierTable cxxKeywords{cxx()};
  llvm::DenseMap<const NamedDecl *, Reference> described;
  llvm::DenseMap<QualType, std::string> typeNames;
  /// The expressions that are statements, and the blocks whose last statement gives a value.
  llvm::DenseSet<const Stmt *> statements, valued;
};

} // namespace

void observeSemantics(const ParsedUnit &unit, Facts &facts) {
  Recorder(unit, facts).TraverseAST(unit.ast());
}

std::vector<Operand> operandsAt(const Facts &facts, const SourceFile &file, Range argument) {
  std::vector<Operand> found = facts.at<Operand>({file.path, argument.begin});
  std::erase_if(found, [&](const Operand &operand) { return operand.end != argument.end; });
  // A template itself says less than its instantiations.
  auto isDependent = [](const Operand &operand) { return operand.type.empty(); };
  if (!llvm::all_of(found, isDependent))
    std::erase_if(found, isDependent);
  return found;
}

std::vector<Reference> referencesAt(const Facts &facts, const SourceFile &file, Range name) {
  std::vector<Reference> found = facts.at<Reference>({file.path, name.begin});
  std::erase_if(found, [&](const Reference &reference) { return reference.end != name.end; });
  auto isCandidate = [](const Reference &one) { return one.role == Reference::Candidate; };
  if (!llvm::all_of(found, isCandidate))
    std::erase_if(found, isCandidate);
  return found;
}

ArrayRef<Location> References::usesOf(Symbol symbol) const {
  if (!uses) {
    uses.emplace();
    for (const Location &place : facts.places<Reference>())
      for (const Reference &reference : facts.at<Reference>(place))
        if (reference.role <= Reference::Candidate)
          (*uses)[reference.symbol].push_back(place);
  }
  auto found = uses->find(symbol);
  return found == uses->end() ? ArrayRef<Location>() : ArrayRef(found->second);
}

std::set<Location> References::usesOf(const SourceFile &file, Range name) const {
  std::set<Location> all;
  for (const Reference &declared : referencesAt(facts, file, name))
    llvm::copy(usesOf(declared.symbol), std::inserter(all, all.end()));
  return all;
}

} // namespace thcm
