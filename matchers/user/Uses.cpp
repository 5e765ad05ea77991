#include "matchers/user/Uses.h"

#include "matchers/api/Porter.h"
#include "matchers/core/Outline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace thcm::user {
namespace {

/// Whether the word declares or tests the old name, or means a member or a variable.
bool isNoUse(const RuleContext &context, const Mention &name) {
  const SourceFile &file = *name.file;
  const int directive = file.tokens[name.first].directive;
  if (directive != None && file.directives[directive].name != "include" &&
      (file.directives[directive].name != "define" || file.spelling(name.first - 1) == "define"))
    return true;
  if (isAccessed(file, name.first))
    return true;
  const std::vector<Reference> references = referencesAt(context.facts(), file, name.range());
  if (references.empty()) {
    const std::optional<Declared> guess = guessDeclaredAt(name);
    return guess && guess->nameLast == name.first;
  }
  return llvm::all_of(references, [](const Reference &one) {
    return one.role >= Reference::Declaration ||
           llvm::is_contained({Reference::Field, Reference::Parameter, Reference::Local},
                              one.entity);
  });
}

/// The name with the scope that is written before it.
api::Use useOf(const RuleContext &context, const Mention &name) {
  api::Use use = api::Use::of(context, name);
  if (StringRef(name.name).starts_with("<"))
    return use;
  const size_t first = qualifierStart(*name.file, name.first);
  use.name.begin = use.whole.begin = name.file->tokens[first].begin;
  for (size_t i = name.first; i-- > first;)
    use.symbol.insert(0, name.file->spelling(i));
  use.symbol = StringRef(use.symbol).ltrim(':').str();
  return use;
}

const api::Row *rowFor(ArrayRef<const api::Row *> rows, StringRef symbol) {
  const auto *found = llvm::find_if(rows, [&](const api::Row *row) {
    return llvm::cantFail(llvm::GlobPattern::create(row->symbol)).match(symbol);
  });
  return found == rows.end() ? nullptr : *found;
}

/// The row for a bare name that `using` or the code around it may have put in its scope.
const api::Row *rowInScope(const Tree &tree, ArrayRef<const api::Row *> rows, const api::Use &use) {
  for (const api::Row *row : rows) {
    const auto [scope, word] = StringRef(row->symbol).rsplit("::");
    auto opensScope = [&](const SourceFile *file) {
      const StringRef text = file->text;
      return text.contains(("using namespace " + scope).str()) ||
             text.contains("using " + row->symbol) ||
             (file == use.file && text.contains(("namespace " + scope).str()));
    };
    if (word == use.symbol && llvm::any_of(tree.companions(*use.file), opensScope))
      return row;
  }
  return nullptr;
}

} // namespace

void portUses(RuleContext &context, ArrayRef<const api::Row *> rows) {
  api::Porter porter(context);
  for (const Mention &name : context.mentions()) {
    api::Use use = useOf(context, name);
    const api::Row *named = rowFor(rows, use.symbol);
    const api::Row *row = named ? named : rowInScope(context.tree(), rows, use);
    if (!row || isNoUse(context, name)) {
      context.dismiss(*name.file, name.range());
      continue;
    }
    Finding finding = name.finding();
    use.symbol = row->symbol;
    if (!row->to())
      finding.manual("write " + row->advice + " in the place of " + name.spelling());
    else if (!porter.port(finding, use))
      finding.manual("no row of " + row->place + " takes this use of " + name.spelling() +
                     "; port it by hand");
    else if (!named && finding.status == Status::Exact)
      finding.review(finding.message + "; the bare name is taken to mean " + row->symbol);
    context.report(std::move(finding));
  }
}

} // namespace thcm::user
