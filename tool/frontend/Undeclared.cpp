#include "tool/frontend/Undeclared.h"

#include "matchers/core/Ast.h"
#include "matchers/core/Declared.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

namespace thcm {

using namespace clang;

std::optional<std::pair<Location, Undeclared>> undeclaredIn(const ParsedUnit &unit,
                                                            const Diagnostic &error) {
  constexpr unsigned Kinds[] = {diag::err_undeclared_var_use,
                                diag::err_undeclared_use,
                                diag::err_no_member,
                                diag::err_no_member_template,
                                diag::err_no_template,
                                diag::err_unknown_typename,
                                diag::err_typename_nested_not_found,
                                diag::err_unknown_template_name};
  if (!llvm::is_contained(Kinds, error.getID()))
    return std::nullopt;
  std::optional<Location> place = unit.spelled(error.getLocation());
  if (!place)
    return std::nullopt;
  const SourceFile &file = unit.tree().file(place->file);
  size_t token = file.tokenAt(place->offset);

  Undeclared fact;
  for (unsigned i = 0; i < error.getNumArgs(); ++i)
    if (error.getArgKind(i) == DiagnosticsEngine::ak_declcontext)
      if (const auto *scope = dyn_cast<NamedDecl>(std::bit_cast<DeclContext *>(error.getRawArg(i))))
        fact.name = scope->getQualifiedNameAsString() + "::";
  if (fact.name.empty() && file.is(token - 1, tok::coloncolon))
    fact.name = StringRef(joinedTokens(file, qualifierStart(file, token), token - 1)).ltrim(':');
  if (isAccessed(file, token) && error.getNumRanges() > 0)
    for (const Extent &extent : spellingsOf(unit, error.getRange(0).getAsRange()))
      if (extent.file == &file && extent.range.end == file.tokens[token - 2].end)
        fact.object = extent.range;
  // A whole namespace may be unknown.
  for (; file.is(token + 1, tok::coloncolon) && file.is(token + 2, tok::raw_identifier); token += 2)
    fact.name += (file.spelling(token) + "::").str();
  fact.name += file.spelling(token);
  return std::pair(file.at(token), std::move(fact));
}

} // namespace thcm
