// What the `cxx` rules share. Each has a visitor that finds one difference between C and C++ in the
// AST of the C, and records its repair. The repairs are made in the files that become C++.
#pragma once

#include "matchers/core/Ast.h"
#include "matchers/core/Rule.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace thcm::cxx {

/// The few functions that a repair calls where C++ has no plain form.
constexpr StringRef Helpers = "aten_compat/c_forms.h";

/// Edits of one file. In their texts, @ stands for a new name that starts with `stem`.
struct Repair {
  struct Step {
    enum Kind { Replace, Wrap, Rewrite, Collage } kind;
    Range range;
    std::vector<Piece> pieces;
    void fields(auto &visit) { visit(kind, range, pieces); }
  };

  Status status = Status::Exact;
  std::string message, header, stem;
  std::vector<Step> steps;
  void fields(auto &visit) { visit(status, message, header, stem, steps); }

  static Repair exact(const llvm::Twine &what) { return {Status::Exact, what.str()}; }
  static Repair review(const llvm::Twine &what) { return {Status::Review, what.str()}; }
  static Repair manual(const llvm::Twine &why) { return {Status::Manual, why.str()}; }

  /// These are as `Finding`'s, and as `rewrite` in Expression.h.
  Repair &replace(Range old, const llvm::Twine &text);
  Repair &insert(unsigned offset, const llvm::Twine &text) {
    return replace({offset, offset}, text);
  }
  Repair &wrap(Range old, const llvm::Twine &before, const llvm::Twine &after);
  Repair &rewrite(Range whole, ArrayRef<Range> operands, const llvm::Twine &pattern);
  Repair &rewrite(Range whole, const llvm::Twine &pattern) {
    return rewrite(whole, whole, pattern);
  }
  Repair &collage(Range old, std::vector<Piece> pieces);
  Repair &need(StringRef included);
};

/// What one compilation of some code asks for. A rule derives its fact from this.
struct Request {
  unsigned end;
  /// The best first. The one that is made suits every compilation of the code.
  std::vector<Repair> options;
  /// Whether this compilation needs a repair, and does not just bear one.
  bool isNeeded = true;
  void fields(auto &visit) { visit(end, options, isNeeded); }
};

class Finder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  Finder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts), ast(unit.ast()) {}

protected:
  template <typename Fact>
  void request(const Extent &code, std::vector<Repair> options, bool isNeeded = true) {
    facts.add(code.start(), Fact{{code.range.end, std::move(options), isNeeded}});
  }
  /// For code that is partly in a macro and partly not, so that no edit reaches it.
  template <typename Fact>
  void giveUp(clang::SourceLocation loc, const llvm::Twine &why) {
    if (std::optional<Location> where = unit.expanded(loc))
      facts.add(*where, Fact{{where->offset, {Repair::manual(why)}}});
  }

  /// The innermost spelling of `code`, but never all of a macro's body, which has other uses.
  std::optional<Extent> spellingOf(clang::SourceRange code) const;
  /// The spelling of `part` that lies in `whole`.
  std::optional<Range> partOf(const Extent &whole, clang::SourceRange part) const;

  /// The code that uses the value of `code`, past any parentheses and implicit casts.
  const clang::Stmt *userOf(const clang::Stmt &code) const;
  bool isDiscarded(const clang::Expr &value) const;

  /// `type` as ported code can write it, as the type of `name`. It is empty if there is no way.
  std::string nameOf(clang::QualType type, StringRef name = "") const;

  const ParsedUnit &unit;
  Facts &facts;
  clang::ASTContext &ast;
};

/// A `Rule::observe` that runs a `Finder` on each unit of C.
template <typename Visitor>
void observeC(const ParsedUnit &unit, Facts &facts) {
  if (!unit.ast().getLangOpts().CPlusPlus)
    Visitor(unit, facts).TraverseAST(unit.ast());
}

using Requests = std::vector<std::pair<Location, Request>>;
void makeRepairs(RuleContext &context, Requests requests);

template <typename Fact>
Requests requestsOf(const Facts &facts) {
  Requests requests;
  for (const Location &where : facts.places<Fact>())
    for (Fact &fact : facts.at<Fact>(where))
      requests.emplace_back(where, std::move(fact));
  return requests;
}

/// A `Rule::propose`.
template <typename Fact>
void repairAll(RuleContext &context) {
  makeRepairs(context, requestsOf<Fact>(context.facts()));
}

/// The directive that `code` starts in, such as a macro's definition, or else `None`.
int directiveAt(const Extent &code);

/// The declaration or statement that `code` is part of, with its semicolon. `code` is in no
/// brackets of it.
Range statementAround(const SourceFile &file, Range code);

} // namespace thcm::cxx
