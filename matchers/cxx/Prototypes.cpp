#include "matchers/core/Declarations.h"
#include "matchers/core/Edits.h"
#include "matchers/core/ParsedUnit.h"
#include "matchers/cxx/Files.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

#include <set>

namespace thcm::cxx {
namespace {

using namespace clang;

/// At a call of a function that nothing had declared.
struct Undeclared {
  static constexpr StringRef Kind = "cxx/undeclared";
  std::string function;
  void fields(auto &visit) { visit(function); }
};

void observe(const ParsedUnit &unit, Facts &facts) {
  struct Finder final : ConstDynamicRecursiveASTVisitor {
    Finder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts) {}
    bool VisitDeclRefExpr(const DeclRefExpr *use) override {
      const auto *function = dyn_cast<FunctionDecl>(use->getDecl());
      if (function && function->isImplicit() && function->getBuiltinID() == 0)
        if (std::optional<Location> where = unit.expanded(use->getLocation()))
          facts.add(*where, Undeclared{function->getName().str()});
      return true;
    }
    const ParsedUnit &unit;
    Facts &facts;
  };
  if (!unit.ast().getLangOpts().CPlusPlus)
    Finder(unit, facts).TraverseAST(unit.ast());
}

/// The head of `function` as the port leaves it.
std::string portedHead(const RuleContext &context, const Declared &function) {
  const SourceFile &file = *function.file;
  Range head = function.head();
  if (file.spelling(function.first + 1) == "\"C\"")
    head.begin = file.tokens[function.first + 2].begin;
  std::vector<Edit> edits;
  for (const Finding &finding : context.findings())
    for (const Edit &edit : finding.edits)
      if (edit.file == file.path && head.contains(edit.range))
        edits.push_back(edit);
  return editedText(file.text, head, inOrder(std::move(edits)));
}

/// Of the functions with one name, that which an undeclared call in `caller` was linked to.
const Declared *calledDefinition(ArrayRef<const Declared *> candidates, const SourceFile &caller) {
  auto rank = [&](const Declared *one) {
    if (one->file == &caller)
      return 3;
    if (one->isInternal)
      return 0;
    return one->externC || one->file->language == Language::C ? 2 : 1;
  };
  const auto *best = std::ranges::max_element(candidates, {}, rank);
  return best == candidates.end() || rank(*best) == 0 ? nullptr : *best;
}

void propose(RuleContext &context) {
  std::vector<Location> calls = context.facts().places<Undeclared>();
  if (calls.empty())
    return;
  // C links to a function of the global scope, and to a static one only in its own file.
  llvm::StringMap<std::vector<const Declared *>> definitions;
  for (const SourceFile &file : context.tree().files())
    for (const Declared &declared : context.declarations().of(file))
      if (declared.body && !declared.isTemplate && declared.scope.empty())
        definitions[declared.name].push_back(&declared);

  auto files = filesLeavingC(context);
  std::set<std::pair<std::string, std::string>> done;
  for (const Location &call : calls) {
    const SourceFile &file = context.tree().file(call.file);
    std::string name = context.facts().at<Undeclared>(call).front().function;
    const Declared *definition = calledDefinition(definitions[name], file);
    if (!files.contains(&file) || !definition || !done.emplace(call.file, name).second)
      continue;
    const Declared *caller = context.declarations().around(file, file.tokenAt(call.offset));
    Finding finding{.file = file.path, .range = {call.offset, call.offset}, .group = TreeWide};
    finding.insert(caller ? caller->range().begin : 0, portedHead(context, *definition) + ";\n\n");
    context.report(finding.review("declares " + name +
                                  ", which C called undeclared; its arguments are now converted to "
                                  "the types that it takes"));
  }
}

} // namespace

static Rule prototypeRule() {
  return {.name = "cxx/prototype",
          .phase = Phase::Templates,
          .summary = "Declares the functions that C called with no prototype.",
          .why = "C++ needs one. It is copied from the function's definition in the tree.",
          .before = "int forward(int n) { return launch(n); }",
          .after = "int launch(int n);\n\nint forward(int n) { return launch(n); }",
          .limits = "A function that the tree does not define is reported as an error.",
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{prototypeRule};

} // namespace thcm::cxx
