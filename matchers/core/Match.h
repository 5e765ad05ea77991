// Runs Clang's AST matchers for an observer. This header is slow to compile: keep it out of others.
#pragma once

#include "matchers/core/ParsedUnit.h"

#include "clang/ASTMatchers/ASTMatchFinder.h"

namespace thcm {

using NamePredicate = bool (*)(StringRef);

/// Matches a declaration whose unqualified name passes the test.
AST_MATCHER_P(clang::NamedDecl, named, NamePredicate, accepts) {
  return Node.getIdentifier() && accepts(Node.getName());
}

/// Calls `handle` on each node of the tree's code that matches, in every instantiation.
template <typename Node>
void forEachMatch(const ParsedUnit &unit, const auto &matcher, const auto &handle) {
  for (const auto &found : clang::ast_matchers::match(matcher.bind("node"), unit.ast()))
    handle(*found.template getNodeAs<Node>("node"));
}

} // namespace thcm
