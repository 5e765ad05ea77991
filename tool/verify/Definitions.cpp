#include "tool/verify/Definitions.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/ParsedUnit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"

namespace thcm::verification {
namespace {

using namespace clang;

/// See harness/driver/Case.h.
constexpr unsigned MaxParameters = 32;

StringRef recordName(QualType type) {
  const RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl();
  return record && record->getIdentifier() ? record->getName() : "";
}

/// "half" for a THCudaHalfTensor *, and empty for anything but a pointer to a THC tensor.
std::string tensorDtype(QualType type) {
  StringRef name = recordName(type->getPointeeType());
  if (!name.consume_front("THCuda") || !name.consume_back("Tensor"))
    return "";
  return name.empty() ? "float" : name.lower();
}

/// The type that the table passes in the place of `type`, or empty if it cannot make up a value.
std::string tableType(QualType type) {
  type = type.getCanonicalType().getUnqualifiedType();
  if (const auto *enumeration = type->getAsEnumDecl())
    return tableType(enumeration->getIntegerType());
  if (type->isBooleanType())
    return "bool";
  if (type->isVoidType() || type->isIntegerType() || type->isRealFloatingType())
    return type.getAsString();
  if (recordName(type) == "__half")
    return "half";
  if (type->isVoidPointerType())
    return "void *";
  StringRef pointee = type->isPointerType() ? recordName(type->getPointeeType()) : "";
  if (pointee == "THCState" || pointee == "CUstream_st" ||
      (!pointee.empty() && !tensorDtype(type).empty()))
    return (pointee + " *").str();
  return "";
}

/// Fills in the signature, or says why the function cannot be called.
std::string readSignature(const FunctionDecl &function, Definition &definition) {
  const GVALinkage linkage = function.getASTContext().GetGVALinkageForFunction(&function);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function); method && !method->isStatic())
    return "is a method";
  if (linkage != GVA_StrongExternal && linkage != GVA_StrongODR)
    return "is not exported";
  if (function.hasAttr<CUDAGlobalAttr>() || function.isVariadic() ||
      function.getNumParams() > MaxParameters)
    return "takes arguments that cannot be made up";

  definition.result = tableType(function.getReturnType());
  if (definition.result.empty() ||
      (function.getReturnType()->isPointerType() && tensorDtype(function.getReturnType()).empty()))
    return "returns a '" + function.getReturnType().getAsString() + "', which cannot be compared";
  for (const ParmVarDecl *parameter : function.parameters()) {
    std::string type = tableType(parameter->getType());
    if (type.empty())
      return "takes a '" + parameter->getType().getAsString() + "', which cannot be made up";
    std::string position = "argument " + std::to_string(definition.parameters.size() + 1);
    definition.parameters.push_back(
        {parameter->getName().empty() ? position : parameter->getName().str(), type});
  }
  return "";
}

class Collector : public DynamicRecursiveASTVisitor {
public:
  Collector(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts), names(unit.ast()) {
    ShouldVisitTemplateInstantiations = true;
    const SourceManager &sources = unit.ast().getSourceManager();
    main = unit.spelled(sources.getLocForStartOfFile(sources.getMainFileID()))->file;
  }

  bool TraverseDecl(Decl *decl) override {
    const auto *function = dyn_cast_or_null<FunctionDecl>(decl);
    const auto *variable = dyn_cast_or_null<VarDecl>(decl);
    const bool defines = function ? function->doesThisDeclarationHaveABody()
                                  : variable && variable->isFileVarDecl() &&
                                        variable->isThisDeclarationADefinition();
    // What a lambda or a local class does counts as the work of the function around it.
    if (!defines || current)
      return DynamicRecursiveASTVisitor::TraverseDecl(decl);
    std::optional<Location> where = unit.expanded(decl->getLocation());
    if (!where || decl->isTemplated() || decl->isInvalidDecl())
      return true;

    const auto &named = *cast<NamedDecl>(decl);
    Definition definition{named.getQualifiedNameAsString(), symbolOf(named), main, *where};
    definition.uncallable = function ? readSignature(*function, definition) : "is a variable";
    current = &definition;
    DynamicRecursiveASTVisitor::TraverseDecl(decl);
    current = nullptr;
    facts.add(*where, std::move(definition));
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *reference) override { return use(*reference->getDecl()); }
  bool VisitMemberExpr(MemberExpr *member) override { return use(*member->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *construction) override {
    return use(*construction->getConstructor());
  }

  bool VisitCallExpr(CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!current || !callee || !callee->getIdentifier() || !isLegacyName(callee->getName()))
      return true;
    std::string dtype;
    for (const Expr *argument : call->arguments())
      if (dtype.empty())
        dtype = tensorDtype(argument->getType());
    if (std::optional<Location> key = unit.spelled(call->getRParenLoc()); key && !dtype.empty())
      current->calls.push_back({*key, dtype});
    return true;
  }

private:
  std::string symbolOf(const NamedDecl &decl) {
    return (decl.isExternallyVisible() ? "" : main + ":") + names.getName(&decl);
  }

  bool use(const ValueDecl &decl) {
    const auto *variable = dyn_cast<VarDecl>(&decl);
    const bool linked = isa<FunctionDecl>(decl) || (variable && variable->isFileVarDecl());
    if (current && linked && !decl.isTemplated() && !decl.isInvalidDecl() && !decl.isImplicit() &&
        !decl.getParentFunctionOrMethod() && unit.expanded(decl.getLocation()))
      current->uses.push_back(symbolOf(decl));
    return true;
  }

  const ParsedUnit &unit;
  Facts &facts;
  ASTNameGenerator names;
  std::string main;
  Definition *current = nullptr;
};

} // namespace

void observeDefinitions(const ParsedUnit &unit, Facts &facts) {
  Collector(unit, facts).TraverseAST(unit.ast());
}

} // namespace thcm::verification
