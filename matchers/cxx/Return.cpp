#include "matchers/cxx/Files.h"
#include "matchers/cxx/Repairs.h"

#include "clang/AST/Attr.h"
#include "clang/Analysis/CFG.h"

namespace thcm::cxx {
namespace {

using namespace clang;

/// At the brace that a function can reach, or at a `return`, with no value to return.
struct NoValue {
  static constexpr StringRef Kind = "cxx/no-value";
  bool isNumber;
  /// Whether a caller may use the value: one that does, or one outside the unit.
  bool mayBeUsed;
  void fields(auto &visit) { visit(isNumber, mayBeUsed); }
};

bool canFallOff(const FunctionDecl &function) {
  std::unique_ptr<CFG> graph =
      CFG::buildCFG(&function, function.getBody(), &function.getASTContext(), CFG::BuildOptions());
  if (!graph)
    return false;
  auto leaves = [](const CFGElement &element) {
    std::optional<CFGStmt> statement = element.getAs<CFGStmt>();
    return statement && isa<ReturnStmt, CXXThrowExpr>(statement->getStmt());
  };
  llvm::SetVector<const CFGBlock *> reached;
  reached.insert(&graph->getEntry());
  for (size_t i = 0; i < reached.size(); ++i) {
    const CFGBlock &block = *reached[i];
    if (block.hasNoReturnElement() || llvm::any_of(block, leaves))
      continue;
    for (const CFGBlock::AdjacentBlock &next : block.succs())
      if (next.isReachable() && next.getReachableBlock())
        reached.insert(next.getReachableBlock());
      // An enum may have a value that no case names.
      else if (isa_and_present<SwitchStmt>(block.getTerminatorStmt()) &&
               next.getPossiblyUnreachableBlock())
        reached.insert(next.getPossiblyUnreachableBlock());
  }
  return reached.contains(&graph->getExit());
}

class Returns final : public Finder {
public:
  using Finder::Finder;

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (!function->doesThisDeclarationHaveABody() || !function->getBody())
      return true;
    QualType type = function->getReturnType();
    bool isC = !ast.getLangOpts().CPlusPlus;
    current = !type->isVoidType() && (isC || type->isBuiltinType()) && !type->isDependentType() &&
                      !function->hasAttr<CUDADeviceAttr>() && !unit.hasError(*function)
                  ? function
                  : nullptr;
    const auto *body = dyn_cast<CompoundStmt>(function->getBody());
    if (current && body && !function->isMain() && !isa_and_present<ReturnStmt>(body->body_back()) &&
        canFallOff(*function))
      places.emplace_back(function, body->getEndLoc());
    return true;
  }

  bool VisitReturnStmt(const ReturnStmt *statement) override {
    if (current && !statement->getRetValue() && !ast.getLangOpts().CPlusPlus)
      places.emplace_back(current, statement->getReturnLoc());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    if (isa<FunctionDecl>(name->getDecl()))
      uses[name->getDecl()->getCanonicalDecl()].push_back(name);
    return true;
  }

  void record() {
    for (auto [function, loc] : places) {
      bool mayBeUsed = function->isExternallyVisible() ||
                       llvm::any_of(uses[function->getCanonicalDecl()], [&](const Expr *name) {
                         const auto *call = dyn_cast_or_null<CallExpr>(userOf(*name));
                         return !call ||
                                call->getDirectCallee() != name->getReferencedDeclOfCallee() ||
                                !isDiscarded(*call);
                       });
      if (std::optional<Location> where = unit.spelled(loc))
        facts.add(*where, NoValue{function->getReturnType()->isBuiltinType(), mayBeUsed});
    }
  }

private:
  /// The function being read, if it has a value to return.
  const FunctionDecl *current = nullptr;
  std::vector<std::pair<const FunctionDecl *, SourceLocation>> places;
  llvm::DenseMap<const Decl *, std::vector<const Expr *>> uses;
};

void observe(const ParsedUnit &unit, Facts &facts) {
  Returns finder(unit, facts);
  finder.TraverseAST(unit.ast());
  finder.record();
}

void propose(RuleContext &context) {
  // The launchers of such a module come from the same years and compilers.
  if (filesLeavingC(context).empty())
    return;
  for (const Location &where : context.facts().places<NoValue>()) {
    const SourceFile &file = context.tree().file(where.file);
    if (!context.covers(file) || context.isEdited(where))
      continue;
    std::vector<NoValue> instances = context.facts().at<NoValue>(where);
    std::string value = llvm::all_of(instances, std::mem_fn(&NoValue::isNumber)) ? "0" : "{}";
    size_t token = file.tokenAt(where.offset);
    Finding finding{.file = file.path, .range = file.tokens[token], .group = TreeWide};
    Range line = file.lineAt(where.offset);
    if (!file.is(token, tok::r_brace))
      finding.insert(finding.range.end, " " + value);
    else if (file.tokens[token - 1].end <= line.begin && file.tokens[token].directive == None)
      finding.insert(line.begin, file.indentAt(where.offset) + "  return " + value + ";\n");
    else
      finding.insert(where.offset, "return " + value + "; ");
    context.report(
        llvm::any_of(instances, std::mem_fn(&NoValue::mayBeUsed))
            ? finding.review("returns " + value +
                             " where it ran off its end and returned no set value")
            : finding.exact("returns " + value + ", which no caller uses, as C++ needs a value"));
  }
}

Rule returnRule() {
  return {.name = "cxx/return",
          .phase = Phase::Language,
          .summary = "Adds the return that a function lacks.",
          .why = "C lets a function run off its end if no caller uses the value. In C++ that is "
                 "undefined, and today's compilers run on into the next function.",
          .before = "int clear(float *x) { x[0] = 0; }",
          .after = "int clear(float *x) { x[0] = 0; return 0; }",
          .limits = "Only in a tree with C sources. In its C++ and CUDA, only for a host function "
                    "that returns a number.",
          .observe = observe,
          .propose = propose};
}

const Registration Rules{returnRule};

} // namespace
} // namespace thcm::cxx
