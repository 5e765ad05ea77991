#include "matchers/core/ParsedUnit.h"
#include "matchers/cxx/Files.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace thcm::cxx {
namespace {

using namespace clang;

/// At the brace that ends a function which can reach it without returning its number.
struct FallsOff {
  static constexpr StringRef Kind = "cxx/falls-off";
  void fields(auto &) {}
};

bool canComplete(const Stmt *statement) {
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(statement))
    return block->body_empty() || canComplete(block->body_back());
  if (const auto *choice = dyn_cast_or_null<IfStmt>(statement))
    return canComplete(choice->getThen()) || canComplete(choice->getElse());
  if (const auto *label = dyn_cast_or_null<LabelStmt>(statement))
    return canComplete(label->getSubStmt());
  // A switch that ends a function returns in each of its cases.
  return !isa_and_present<ReturnStmt, GotoStmt, SwitchStmt>(statement);
}

void observe(const ParsedUnit &unit, Facts &facts) {
  struct Finder final : ConstDynamicRecursiveASTVisitor {
    Finder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts) {}
    bool TraverseFunctionDecl(const FunctionDecl *function) override {
      if (function->doesThisDeclarationHaveABody() && function->getBody() && !function->isMain() &&
          function->getReturnType()->isBuiltinType() && !function->getReturnType()->isVoidType() &&
          !function->hasAttr<CUDADeviceAttr>() && !unit.hasError(*function) &&
          canComplete(function->getBody()))
        if (std::optional<Location> where = unit.spelled(function->getBody()->getEndLoc()))
          facts.add(*where, FallsOff{});
      return true;
    }
    const ParsedUnit &unit;
    Facts &facts;
  };
  Finder(unit, facts).TraverseAST(unit.ast());
}

void propose(RuleContext &context) {
  // The launchers of such a module come from the same years and compilers.
  if (filesLeavingC(context).empty())
    return;
  for (const Location &where : context.facts().places<FallsOff>()) {
    const SourceFile &file = context.tree().file(where.file);
    size_t brace = file.tokenAt(where.offset);
    if (!context.covers(file) || context.isEdited(where))
      continue;
    Finding finding{.file = file.path, .range = file.tokens[brace], .group = TreeWide};
    Range line = file.lineAt(where.offset);
    if (file.tokens[brace - 1].end <= line.begin && file.tokens[brace].directive == None)
      finding.insert(line.begin, file.indentAt(where.offset) + "  return 0;\n");
    else
      finding.insert(where.offset, "return 0; ");
    context.report(finding.review("returns 0 where it ran off its end and returned no set value"));
  }
}

} // namespace

static Rule returnRule() {
  return {.name = "cxx/return",
          .phase = Phase::Language,
          .summary = "Adds the return that a function lacks.",
          .why = "C lets a function run off its end if no caller uses the value. In C++ that is "
                 "undefined, and today's compilers run on into the next function.",
          .before = "int clear(float *x) { x[0] = 0; }",
          .after = "int clear(float *x) { x[0] = 0; return 0; }",
          .limits = "Only in a tree with C sources, and for a function that returns a number.",
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{returnRule};

} // namespace thcm::cxx
