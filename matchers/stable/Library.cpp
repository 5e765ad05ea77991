#include "matchers/stable/Library.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

namespace thcm::stable {

using namespace clang;

namespace {

/// PyTorch's generator writes each schema on the line above its function.
StringRef schemaAbove(const FunctionDecl &function) {
  const SourceManager &sources = function.getASTContext().getSourceManager();
  for (const FunctionDecl *one : function.redecls()) {
    auto [file, offset] = sources.getDecomposedExpansionLoc(one->getBeginLoc());
    StringRef line =
        sources.getBufferData(file).take_front(offset).rsplit('\n').first.rsplit('\n').second;
    if (line.consume_front("// aten::"))
      return line;
  }
  return {};
}

bool takeTheSame(const FunctionDecl &a, const FunctionDecl &b) {
  return llvm::equal(a.parameters(), b.parameters(), [](const auto *one, const auto *other) {
    return one->getType().getCanonicalType() == other->getType().getCanonicalType();
  });
}

} // namespace

Home homeOf(const SourceManager &sources, SourceLocation place) {
  const StringRef path = sources.getFilename(sources.getExpansionLoc(place));
  auto isUnder = [&](StringRef folder) { return path.contains(("/include/" + folder).str()); };
  if (isUnder("torch/headeronly/") || isUnder("torch/csrc/stable/") ||
      isUnder("torch/csrc/inductor/aoti_torch/c/"))
    return Home::Stable;
  return isUnder("ATen/") || isUnder("c10/") || isUnder("torch/") || isUnder("pybind11/")
             ? Home::Unstable
             : Home::Elsewhere;
}

Home homeOf(const Decl &decl) {
  const Decl *main = &decl;
  if (const auto *generic = dyn_cast<ClassTemplateDecl>(main))
    main = generic->getTemplatedDecl();
  if (const auto *tag = dyn_cast<TagDecl>(main); tag && tag->getDefinition())
    main = tag->getDefinition();
  return homeOf(decl.getASTContext().getSourceManager(), main->getLocation());
}

std::string tableName(const NamedDecl &decl) {
  const DeclContext *outer = decl.getDeclContext()->getRedeclContext();
  while (outer->isInlineNamespace() ||
         (outer->isNamespace() && cast<NamespaceDecl>(outer)->isAnonymousNamespace()))
    outer = outer->getParent();
  std::string name = decl.getNameAsString();
  if (const auto *scope = dyn_cast<NamedDecl>(outer))
    return tableName(*scope) + "::" + (name == "TensorBase" ? "Tensor" : name);
  return isa<NamespaceDecl>(decl) && (name == "c10" || name == "torch") ? "at" : name;
}

bool isClass(QualType type, StringRef name) {
  const RecordDecl *record = type.getNonReferenceType()->getAsRecordDecl();
  return record && record->getIdentifier() && record->getName() == name &&
         (record->isInStdNamespace() || homeOf(*record) != Home::Elsewhere);
}

StringRef schemaOf(const FunctionDecl &function) {
  if (homeOf(function) != Home::Unstable)
    return {};
  if (StringRef own = schemaAbove(function); !own.empty())
    return own;
  // torch::zeros is at::zeros, and then whatever its options say of gradients.
  ASTContext &ast = function.getASTContext();
  const auto *space = dyn_cast<NamespaceDecl>(function.getDeclContext());
  if (!space || space->getName() != "torch")
    return {};
  for (const NamedDecl *found : ast.getTranslationUnitDecl()->lookup(&ast.Idents.get("at")))
    if (const auto *aten = dyn_cast<NamespaceDecl>(found))
      for (const NamedDecl *twin : aten->lookup(function.getDeclName()))
        if (const auto *other = dyn_cast<FunctionDecl>(twin);
            other && takeTheSame(function, *other))
          return schemaAbove(*other);
  return {};
}

std::string operationOf(const CallExpr &call) {
  const FunctionDecl &callee = *call.getDirectCallee();
  if (!callee.isOverloadedOperator())
    return callee.getNameAsString();
  const StringRef sign = getOperatorSpelling(callee.getOverloadedOperator());
  if (sign == "=" && cast<CXXMethodDecl>(callee).getRefQualifier() == RQ_RValue)
    return isTensor(callee.getParamDecl(0)->getType()) ? "assign_" : "fill_";
  if (sign == "-" && call.getNumArgs() == 1)
    return "neg";
  const StringRef name = llvm::StringSwitch<StringRef>(sign)
                             .Case("+", "add")
                             .Case("-", "sub")
                             .Case("*", "mul")
                             .Case("/", "div")
                             .Case("+=", "add_")
                             .Case("-=", "sub_")
                             .Case("*=", "mul_")
                             .Case("/=", "div_")
                             .Case("==", "eq")
                             .Case("!=", "ne")
                             .Case("<", "lt")
                             .Case("<=", "le")
                             .Case(">", "gt")
                             .Case(">=", "ge")
                             .Case("[]", "subscript")
                             .Default("");
  return name.empty() ? callee.getNameAsString() : name.str();
}

bool isInPlace(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return callee && homeOf(*callee) == Home::Unstable && !operandsOf(call).empty() &&
         operationOf(call).ends_with('_');
}

llvm::SmallVector<const Expr *> operandsOf(const CallExpr &call) {
  llvm::SmallVector<const Expr *> operands;
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
    operands.push_back(member->getImplicitObjectArgument());
  for (const Expr *argument : call.arguments())
    if (!argument->isDefaultArgument())
      operands.push_back(argument);
  return operands;
}

std::string keyOf(const FunctionDecl &function) {
  return (function.isExternC() ? function.getNameAsString() : tableName(function)) + "/" +
         std::to_string(function.getNumParams());
}

} // namespace thcm::stable
