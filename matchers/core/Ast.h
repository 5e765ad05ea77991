// What observers ask of Clang's AST. Rules get the answers as the facts of Semantics.h.
#pragma once

#include "matchers/core/ParsedUnit.h"
#include "matchers/core/Semantics.h"

#include "clang/AST/Expr.h"

namespace thcm {

/// A range of bytes in a file of the tree.
struct Extent {
  const SourceFile *file;
  Range range;

  Location start() const { return {file->path, range.begin}; }
};

/// Every place in the tree that spells all of `code` and nothing more, the innermost first: in a
/// macro's argument, as that macro's parameter, in its body, or as its use.
llvm::SmallVector<Extent, 2> spellingsOf(const ParsedUnit &unit, clang::SourceRange code);

/// The spelling of `expression` to edit for the sake of this one use of it. That is in a macro's
/// body if the macro uses its argument in other ways too, and never all of a macro's body.
std::optional<Extent> placeToEdit(const ParsedUnit &unit, const clang::Expr &expression);

Symbol symbolOf(const ParsedUnit &unit, const clang::NamedDecl &decl);
Origin originOf(const ParsedUnit &unit, const clang::NamedDecl &decl);

Precedence precedenceOf(const clang::Expr &expression);
/// Whether `type` points to one of TH's tensors or storages.
bool isLegacyTensor(clang::QualType type);

/// Finds side effects, also in the bodies of the tree's functions that the code calls.
class EffectFinder {
public:
  explicit EffectFinder(const ParsedUnit &unit) : unit(unit) {}

  Effects of(const clang::Stmt &code) { return find(code, nullptr); }

private:
  /// Writes to the locals of `inside` do not count.
  Effects find(const clang::Stmt &code, const clang::FunctionDecl *inside);
  Effects ofCalling(const clang::FunctionDecl *callee);

  const ParsedUnit &unit;
  llvm::DenseMap<const clang::FunctionDecl *, Effects> known;
};

} // namespace thcm
