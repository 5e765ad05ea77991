// A call with an at::Tensor among its arguments also finds the functions of namespace `at`.
#include "matchers/core/Ast.h"
#include "matchers/core/Macros.h"
#include "matchers/core/Rule.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::cxx {
namespace {

using namespace clang;

/// At the bare name in a call of one of the tree's functions, which ATen's could win.
struct Contested {
  static constexpr StringRef Kind = "cxx/lookup";
  bool isGlobal;
  void fields(auto &visit) { visit(isGlobal); }
};

bool isAtenFunction(StringRef name) {
  constexpr StringRef Names =
#include "matchers/cxx/AtenFunctions.inc"
      ;
  static const llvm::StringSet<> All(llvm::from_range, llvm::split(Names, ' '));
  for (StringRef ending : {"_out", "_", "_backward"})
    name.consume_back(ending);
  return All.contains(name);
}

class Calls final : public ConstDynamicRecursiveASTVisitor {
public:
  Calls(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    const auto *name = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreImpCasts());
    if (!callee || !name || name->hasQualifier() || call->usesADL() || !callee->getIdentifier() ||
        isa<CXXMethodDecl>(callee) || !isAtenFunction(callee->getName()) ||
        originOf(unit, *callee) != Origin::Tree ||
        llvm::none_of(call->arguments(),
                      [](const Expr *argument) { return isLegacyTensor(argument->getType()); }))
      return true;
    // Of its spellings, the one that is called. A macro may do more with the others.
    for (const Extent &place : spellingsOf(unit, name->getSourceRange()))
      if (place.file->is(place.file->tokenAt(place.range.end), tok::l_paren) &&
          place.file->tokens[place.file->tokenAt(place.range.begin)] == place.range) {
        facts.add(place.start(),
                  Contested{callee->getDeclContext()->getRedeclContext()->isTranslationUnit()});
        break;
      }
    return true;
  }

private:
  const ParsedUnit &unit;
  Facts &facts;
};

void observe(const ParsedUnit &unit, Facts &facts) { Calls(unit, facts).TraverseAST(unit.ast()); }

void propose(RuleContext &context) {
  for (const Location &where : context.facts().places<Contested>()) {
    const SourceFile &file = context.tree().file(where.file);
    size_t token = file.tokenAt(where.offset);
    Range name = file.tokens[token];
    if (!context.makes(Change::Tensors, file) || context.isRemoved(file, name) ||
        isMacroParameter(file, token))
      continue;
    Finding finding{.file = file.path, .range = {name.begin, name.begin}, .group = TreeWide};
    if (llvm::all_of(context.facts().at<Contested>(where), std::mem_fn(&Contested::isGlobal)) &&
        !file.slice({0, name.begin}).ends_with(":"))
      finding.wrap(name, "::", "");
    else
      finding.wrap(name, "(", ")");
    context.report(finding.exact("still calls this " + file.slice(name) + ", and not ATen's"));
  }
}

Rule lookupRule() {
  return {.name = "cxx/lookup",
          .phase = Phase::Language,
          .summary = "Keeps ATen's functions from taking the calls of your own with the same name.",
          .why = "C++ also looks for a function in the namespaces of its arguments. Given an "
                 "at::Tensor, `norm(t)` may mean at::norm.",
          .before = "float length = norm(tensor);",
          .after = "float length = ::norm(tensor);",
          .observe = observe,
          .propose = propose};
}

const Registration Rules{lookupRule};

} // namespace
} // namespace thcm::cxx
