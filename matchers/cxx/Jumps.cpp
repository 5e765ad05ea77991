// C++ lets no goto or switch jump past an initialisation, and each at::Tensor has one.
#include "matchers/cxx/Repairs.h"
#include "matchers/tensor/Ast.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Bypassed : Request {
  static constexpr StringRef Kind = "cxx/jump";
};

/// The statements of a function, numbered in order.
struct Layout {
  struct Scope {
    const DeclStmt *declaration;
    /// The statements that see its names.
    size_t begin, end;
  };
  std::vector<Scope> scopes;
  std::vector<std::pair<const Stmt *, const Stmt *>> jumps;
  llvm::DenseMap<const Stmt *, size_t> numbers;
  /// What each name means anywhere in the function.
  llvm::StringMap<llvm::SmallPtrSet<const Decl *, 2>> meanings;

  void add(const Stmt &code) {
    numbers[&code] = ++count;
    size_t outer = open.size();
    if (const auto *jump = dyn_cast<GotoStmt>(&code))
      jumps.emplace_back(jump, jump->getLabel()->getStmt());
    if (const auto *choice = dyn_cast<SwitchStmt>(&code))
      for (const SwitchCase *one = choice->getSwitchCaseList(); one; one = one->getNextSwitchCase())
        jumps.emplace_back(choice, one);
    if (const auto *use = dyn_cast<DeclRefExpr>(&code))
      meanings[use->getDecl()->getName()].insert(use->getDecl());
    if (const auto *declaration = dyn_cast<DeclStmt>(&code)) {
      open.push_back(scopes.size());
      scopes.push_back({declaration, count, 0});
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          meanings[variable->getName()].insert(variable);
    }
    for (const Stmt *child : code.children())
      if (child)
        add(*child);
    if (isa<CompoundStmt, ForStmt>(code))
      for (; open.size() > outer; open.pop_back())
        scopes[open.back()].end = count + 1;
  }

private:
  size_t count = 0;
  std::vector<size_t> open;
};

class Jumps final : public Finder {
public:
  using Finder::Finder;

  bool TraverseFunctionDecl(const FunctionDecl *function) override {
    if (!function->doesThisDeclarationHaveABody() || !function->getBody() ||
        unit.hasError(*function))
      return true;
    Layout layout;
    layout.add(*function->getBody());
    for (const ParmVarDecl *parameter : function->parameters())
      layout.meanings[parameter->getName()].insert(parameter);
    for (const Layout::Scope &scope : layout.scopes) {
      auto isInside = [&](const Stmt *code) {
        size_t number = layout.numbers.lookup(code);
        return scope.begin < number && number < scope.end;
      };
      if (llvm::any_of(layout.jumps,
                       [&](auto jump) { return !isInside(jump.first) && isInside(jump.second); }))
        check(*scope.declaration, *cast<CompoundStmt>(function->getBody()), layout);
    }
    return true;
  }

private:
  void check(const DeclStmt &declaration, const CompoundStmt &body, const Layout &layout) {
    llvm::SmallVector<const VarDecl *> variables;
    for (const Decl *decl : declaration.decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage())
        variables.push_back(variable);
    bool hasTensor = llvm::any_of(
        variables, [](const VarDecl *one) { return tensor::holdsTensor(one->getType()); });
    if (!hasTensor && llvm::none_of(variables, std::mem_fn(&VarDecl::hasInit)))
      return;
    bool isShadowed = llvm::any_of(variables, [&](const VarDecl *one) {
      return layout.meanings.find(one->getName())->second.size() > 1;
    });
    std::optional<Extent> code = spellingOf(declaration.getSourceRange());
    std::optional<Extent> top = spellingOf(body.getSourceRange());
    std::optional<Repair> repair;
    if (code && !hasTensor)
      repair = split(*code, variables, std::nullopt);
    else if (code && top && !isShadowed && top->file == code->file &&
             top->range.contains(code->range))
      repair = split(*code, variables, top->file->tokens[top->file->tokenAt(top->range.begin) + 1]);
    if (repair)
      request<Bypassed>(*code, {*repair});
    else
      giveUp<Bypassed>(declaration.getBeginLoc(), "C++ lets nothing jump past this declaration; "
                                                  "move it before the goto or the switch");
  }

  /// Declares the variables with no values, here or before the token `top`, and then assigns them.
  std::optional<Repair> split(const Extent &code, ArrayRef<const VarDecl *> variables,
                              std::optional<thcm::Token> top) const {
    if (!top && llvm::all_of(variables, [&](const VarDecl *one) {
          return one->hasInit() && one->getType().isConstant(ast) &&
                 one->getInit()->isConstantInitializer(ast, false);
        }))
      return Repair::exact("now static, as C++ lets nothing jump past an initialisation")
          .insert(code.range.begin, "static ");

    const SourceFile &file = *code.file;
    std::string newLine = lineBreak(file, code.range.begin);
    std::vector<Piece> declared, assigned;
    unsigned reached = code.range.begin;
    auto skip = [&](Range old, std::string text) {
      declared.push_back({"", {std::exchange(reached, old.end), old.begin}});
      declared.push_back({std::move(text)});
    };
    Repair repair = Repair::exact("declared and then assigned, as C++ lets nothing jump past an "
                                  "initialisation");
    for (const VarDecl *variable : variables) {
      std::optional<Range> name = partOf(code, variable->getLocation());
      const Expr *value = variable->getInit();
      std::optional<Range> given = value ? partOf(code, value->getSourceRange()) : name;
      if (!name || !given || variable->getType()->getContainedAutoType())
        return std::nullopt;
      size_t token = file.tokenAt(name->begin);
      bool isPointer = variable->getType()->getBaseElementTypeUnsafe()->isPointerType();
      for (size_t i = isPointer ? token - 1 : file.tokenAt(reached); i < token; ++i)
        if (file.spelling(i) == "const")
          skip({file.tokens[i].begin, file.tokens[i + 1].begin}, "");
      if (!value)
        continue;
      const ConstantArrayType *array = ast.getAsConstantArrayType(variable->getType());
      if (array && file.is(token + 2, tok::r_square))
        skip(file.tokens[token + 2], std::to_string(array->getZExtSize()) + "]");
      skip({file.tokens[file.tokenAt(given->begin) - 2].end, given->end}, "");
      assigned.push_back({top && assigned.empty() ? "" : newLine});
      if (array) {
        repair.need(Helpers);
        llvm::append_values(assigned, Piece{"aten_compat::assign_array(", *name},
                            Piece{", ", *given}, Piece{");"});
      } else {
        llvm::append_values(assigned, Piece{"", *name}, Piece{" = ", *given}, Piece{";"});
      }
    }
    skip({code.range.end - 1, code.range.end}, ";");
    if (!top) {
      llvm::append_range(declared, assigned);
      return repair.collage(code.range, std::move(declared));
    }
    declared.push_back({lineBreak(file, top->begin)});
    if (assigned.empty())
      return repair.collage({top->begin, top->begin}, std::move(declared))
          .collage(withOwnLines(file, code.range), {{""}});
    return repair.collage({top->begin, top->begin}, std::move(declared))
        .collage(code.range, std::move(assigned));
  }
};

Rule jumpRule() {
  return {.name = "cxx/jump",
          .phase = Phase::Language,
          .summary = "Splits a declaration that a goto or a switch jumps past.",
          .why = "C++ lets nothing jump past an initialisation. A tensor always has one, so its "
                 "declaration goes to the top of the function.",
          .before = "if (n < 0)\n  goto done;\nint twice = 2 * n;\nn += twice;\ndone:;",
          .after = "if (n < 0)\n  goto done;\nint twice;\ntwice = 2 * n;\nn += twice;\ndone:;",
          .observe = observeC<Jumps>,
          .propose = repairAll<Bypassed>};
}

const Registration Rules{jumpRule};

} // namespace
} // namespace thcm::cxx
