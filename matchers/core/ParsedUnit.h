// One translation unit in one configuration, as a rule's observer sees it.
#pragma once

#include "matchers/core/Semantics.h"
#include "matchers/core/Tree.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
class Decl;
class Sema;
} // namespace clang

namespace thcm {

/// Matchers traverse only the declarations of the tree. Functions from elsewhere have no bodies.
class ParsedUnit {
public:
  virtual ~ParsedUnit() = default;

  virtual const Tree &tree() const = 0;
  virtual clang::ASTContext &ast() const = 0;
  virtual clang::Sema &sema() const = 0;

  /// Where the token at `loc` is spelled, if that is in the tree.
  virtual std::optional<Location> spelled(clang::SourceLocation loc) const = 0;
  /// Where the outermost macro that produced `loc` is used, if that is in the tree.
  virtual std::optional<Location> expanded(clang::SourceLocation loc) const = 0;
  /// Whose file `loc` is expanded in or, on request, spelled in.
  virtual Origin originOf(clang::SourceLocation loc, bool isSpelled = false) const = 0;
  /// Whether Clang has reported an error inside `decl`, so that its AST may have holes.
  virtual bool hasError(const clang::Decl &decl) const = 0;
  /// The branches that this configuration reached and skipped, by the start of their bodies.
  virtual std::vector<Location> skippedBranches() const = 0;
};

} // namespace thcm
