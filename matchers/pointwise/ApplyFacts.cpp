#include "matchers/pointwise/ApplyFacts.h"

#include "matchers/core/Calls.h"
#include "matchers/core/Match.h"

#include "clang/Sema/Lookup.h"
#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::pointwise {
namespace {

using namespace clang;
using namespace clang::ast_matchers;

/// What the field `name` of a struct points to.
QualType fieldPointee(QualType type, StringRef name) {
  if (const RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl())
    for (const FieldDecl *field : record->fields())
      if (field->getName() == name)
        return field->getType()->getPointeeType();
  return {};
}

/// The call operator that the kernel would pick. The kernel's own body is never instantiated,
/// because THC makes dozens of variants of it for each call.
const FunctionDecl *chooseOverload(Sema &sema, QualType functor, ArrayRef<QualType> elements,
                                   bool byReference, SourceLocation where) {
  CXXRecordDecl *record = functor->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isInvalidDecl())
    return nullptr;
  ASTContext &ast = sema.getASTContext();
  llvm::SmallVector<Expr *> args;
  for (QualType element : elements)
    args.push_back(byReference
                       ? new (ast) OpaqueValueExpr(where, element, VK_LValue)
                       : new (ast) OpaqueValueExpr(where, ast.getPointerType(element), VK_PRValue));

  LookupResult operators(sema, ast.DeclarationNames.getCXXOperatorName(OO_Call), where,
                         Sema::LookupOrdinaryName);
  operators.suppressDiagnostics();
  sema.LookupQualifiedName(operators, record);
  OverloadCandidateSet candidates(where, OverloadCandidateSet::CSK_Operator);
  for (auto found = operators.begin(); found != operators.end(); ++found)
    sema.AddMethodCandidate(found.getPair(), functor, Expr::Classification::makeSimpleLValue(),
                            args, candidates);
  OverloadCandidateSet::iterator best = nullptr;
  if (candidates.BestViableFunction(sema, where, best) != OR_Success)
    return nullptr;
  sema.InstantiateFunctionDefinition(where, best->Function, /*Recursive=*/true);
  return best->Function;
}

/// The skipped branches that lie in one of `decls`, name one, or define a macro that one uses.
std::vector<Location> branchesAffecting(const ParsedUnit &unit, ArrayRef<const NamedDecl *> decls) {
  llvm::StringSet<> names, words;
  std::vector<std::pair<Location, Location>> extents;
  for (const NamedDecl *decl : decls) {
    if (decl->getIdentifier())
      names.insert(decl->getName());
    auto begin = unit.spelled(decl->getBeginLoc()), end = unit.spelled(decl->getEndLoc());
    if (!begin || !end || begin->file != end->file)
      continue;
    extents.emplace_back(*begin, *end);
    const SourceFile &file = unit.tree().file(begin->file);
    for (size_t i = file.tokenAt(begin->offset); i < file.tokenAt(end->offset); ++i)
      words.insert(file.spelling(i));
  }

  std::vector<Location> affecting;
  for (const Location &start : unit.skippedBranches()) {
    const SourceFile &file = unit.tree().file(start.file);
    Range body = file.branches[file.branchAt(start.offset)].body;
    bool affects = llvm::any_of(
        extents, [&](const auto &extent) { return extent.first < start && start < extent.second; });
    for (size_t i = file.tokenAt(body.begin), end = file.tokenAt(body.end); i < end; ++i)
      affects |= names.contains(file.spelling(i)) ||
                 (file.spelling(i - 1) == "define" && words.contains(file.spelling(i)));
    if (affects)
      affecting.push_back(start);
  }
  return affecting;
}

ApplyFact describe(const ParsedUnit &unit, const CallExpr &call) {
  const FunctionDecl &callee = *call.getDirectCallee();
  ApplyForm form = *applyForm(callee.getName());
  size_t firstTensor = form.isAten ? 0 : 1, functorIndex = firstTensor + form.operands;
  ApplyFact fact;
  fact.writtenArgs =
      llvm::count_if(call.arguments(), [](auto *a) { return !a->isDefaultArgument(); });
  const TemplateArgumentList *templateArgs = callee.getTemplateSpecializationArgs();
  if (!templateArgs || call.getNumArgs() <= functorIndex)
    return fact;

  llvm::SmallVector<QualType> types;
  for (const TemplateArgument &arg : templateArgs->asArray()) {
    if (arg.getKind() == TemplateArgument::Type)
      types.push_back(arg.getAsType());
    else if (arg.getKind() == TemplateArgument::Integral && types.size() == form.operands)
      fact.step = arg.getAsIntegral().getExtValue();
  }
  fact.namesElements = types.size() > form.operands && fieldPointee(types[0], "storage").isNull();
  llvm::SmallVector<QualType> elements;
  for (size_t i = 0; i < form.operands; ++i) {
    QualType tensor = callee.getParamDecl(firstTensor + i)->getType()->getPointeeType();
    elements.push_back(fact.namesElements ? types[i]
                                          : fieldPointee(fieldPointee(tensor, "storage"), "data"));
    if (elements.back().isNull())
      return fact;
    fact.elements.push_back(
        elements.back().getCanonicalType().getAsString(unit.ast().getPrintingPolicy()));
  }

  QualType functor =
      callee.getParamDecl(functorIndex)->getType().getNonReferenceType().getUnqualifiedType();
  describeFunctor(unit, call, functor, elements, form.isAten, fact);
  return fact;
}

} // namespace

void describeFunctor(const ParsedUnit &unit, const CallExpr &call, QualType functor,
                     ArrayRef<QualType> elements, bool byReference, ApplyFact &fact) {
  const FunctionDecl *chosen =
      chooseOverload(unit.sema(), functor, elements, byReference, call.getBeginLoc());
  if (!chosen)
    return;
  std::vector<const FunctionDecl *> bodies;
  fact.access = analyzeAccess(unit, *chosen, elements, byReference, bodies);
  std::vector<const NamedDecl *> involved(bodies.begin(), bodies.end());
  involved.push_back(functor->getAsCXXRecordDecl());
  fact.hiddenBranches = branchesAffecting(unit, involved);
}

void record(const ParsedUnit &unit, const CallExpr &call, ApplyFact fact, Facts &facts) {
  std::optional<Location> key = unit.spelled(call.getRParenLoc());
  if (!key)
    return;
  for (const Location &branch : fact.hiddenBranches)
    facts.add(branch, Wanted{});
  facts.add(*key, std::move(fact));
}

ApplyFact join(const Facts &facts, ArrayRef<ApplyFact> instances, size_t operands) {
  ApplyFact all = instances.front();
  FunctorAccess &access = all.access;
  access.operands.resize(operands);
  for (const ApplyFact &one : instances) {
    for (auto [joined, element] : llvm::zip(all.elements, one.elements))
      if (joined != element)
        joined.clear();
    all.step = std::max(all.step, one.step);
    for (auto [joined, operand] : llvm::zip(access.operands, one.access.operands))
      joined.join(operand);
    if (!one.access.launchDependence.empty())
      access.launchDependence = one.access.launchDependence;
    if (!one.access.needsAddresses.empty())
      access.needsAddresses = one.access.needsAddresses;
    else if (one.access.operands.empty())
      access.needsAddresses = "its call operator could not be found";
    else if (!llvm::all_of(one.hiddenBranches, [&](auto &at) { return facts.has<Compiled>(at); }))
      access.needsAddresses = "part of it is in a branch that could not be parsed";
  }
  return all;
}

StringRef markOf(const OperandAccess &operand) {
  if (!operand.mayWrite)
    return "in";
  if (operand.reads)
    return "inout";
  return operand.mustWrite ? "out" : "maybe_out";
}

std::optional<ApplyForm> applyForm(StringRef name) {
  bool isAten = name.consume_front("CUDA_tensor_apply");
  size_t operands = 0;
  if (!isAten && !name.consume_front("THC_pointwiseApply") &&
      !name.consume_front("THCudaTensor_pointwiseApply"))
    return std::nullopt;
  if (name.getAsInteger(10, operands) || operands < 1 || operands > (isAten ? 4U : 3U))
    return std::nullopt;
  return ApplyForm{operands, isAten};
}

void observeApplyCalls(const ParsedUnit &unit, Facts &facts) {
  auto apply = callExpr(callee(functionDecl(named(isApplyName))));
  forEachMatch<CallExpr>(unit, apply, [&](const CallExpr &call) {
    if (!call.isInstantiationDependent() && !call.containsErrors())
      record(unit, call, describe(unit, call), facts);
  });
}

} // namespace thcm::pointwise
