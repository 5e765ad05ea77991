#include "matchers/stable/Helpers.h"

#include "matchers/core/Declarations.h"
#include "matchers/stable/Modules.h"

namespace thcm::stable {
namespace {

/// With the comment above it, and the blank line after it.
Range paragraphOf(const Declared &helper) {
  const StringRef text = helper.file->text;
  Range range = withOwnLines(*helper.file, helper.range());
  while (range.begin > 0 &&
         helper.file->slice(helper.file->lineAt(range.begin - 1)).starts_with("///"))
    range.begin = helper.file->lineAt(range.begin - 1).begin;
  range.end += text.substr(range.end).starts_with("\n");
  return range;
}

} // namespace

void dropHelpers(RuleContext &context, ArrayRef<Location> unportable) {
  const std::vector<const SourceFile *> files = movingFiles(context);
  std::set<Symbol> dropped;
  auto namesDropped = [&](const SourceFile &file, size_t token) {
    return llvm::any_of(referencesAt(context.facts(), file, file.tokens[token]),
                        [&](const Reference &one) { return dropped.contains(one.symbol); });
  };
  llvm::SetVector<const Declared *> helpers;
  auto drop = [&](const SourceFile &file, size_t token) {
    const Declared *helper = context.declarations().around(file, token);
    if (helper && helpers.insert(helper))
      dropped.insert(helper->symbols.begin(), helper->symbols.end());
  };
  for (const Location &place : unportable) {
    const SourceFile &file = context.tree().file(place.file);
    drop(file, file.tokenAt(place.offset));
  }
  for (size_t known = 0; std::exchange(known, helpers.size()) != helpers.size();)
    for (const SourceFile *file : files)
      for (size_t i = 0; isHelper(*file) && i < file->tokens.size(); ++i)
        if (namesDropped(*file, i))
          drop(*file, i);

  for (const Declared *helper : helpers) {
    Finding finding{.file = helper->file->path, .range = helper->range()};
    finding.remove(paragraphOf(*helper));
    context.report(finding.exact("the stable copy leaves out " + helper->name));
  }
  for (const SourceFile *file : files)
    for (size_t i = 0; !isHelper(*file) && i < file->tokens.size(); ++i)
      if (namesDropped(*file, i) && isBuilt(context.facts(), *file, file->tokens[i].begin))
        context.report(Mention{file, i, i}.finding().manual("aten_compat::" + file->spelling(i)));
}

} // namespace thcm::stable
