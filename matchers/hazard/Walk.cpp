#include "matchers/hazard/Walk.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace thcm::hazard {
namespace {

using namespace clang;

void findFunctions(const Decl &decl, llvm::function_ref<void(const FunctionDecl &)> visit) {
  auto walkTemplate = [&](const auto &pattern) {
    findFunctions(*pattern.getTemplatedDecl(), visit);
    for (const Decl *instance : pattern.specializations())
      findFunctions(*instance, visit);
  };
  if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    bool onDevice = decl.hasAttr<CUDAGlobalAttr>() ||
                    (decl.hasAttr<CUDADeviceAttr>() && !decl.hasAttr<CUDAHostAttr>());
    if (function->doesThisDeclarationHaveABody() && !onDevice)
      visit(*function);
  } else if (const auto *functions = dyn_cast<FunctionTemplateDecl>(&decl)) {
    walkTemplate(*functions);
  } else if (const auto *classes = dyn_cast<ClassTemplateDecl>(&decl)) {
    walkTemplate(*classes);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(decl)) {
    for (const Decl *inner : cast<DeclContext>(decl).decls())
      findFunctions(*inner, visit);
  }
}

void walk(const Stmt *node, llvm::function_ref<void(const Stmt &)> visit) {
  if (!node)
    return;
  for (const Stmt *child : node->children())
    walk(child, visit);
  visit(*node);
}

} // namespace

void forEachHostFunction(const ParsedUnit &unit,
                         llvm::function_ref<void(const FunctionDecl &)> visit) {
  for (const Decl *decl : unit.ast().getTraversalScope())
    findFunctions(*decl, visit);
}

void forEachNode(const FunctionDecl &function, llvm::function_ref<void(const Stmt &)> visit) {
  walk(function.getBody(), visit);
}

} // namespace thcm::hazard
