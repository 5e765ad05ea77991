#include "matchers/core/Declarations.h"

#include "matchers/core/Outline.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace thcm {
namespace {

void addNew(auto &known, const auto &more) {
  for (const auto &one : more)
    if (!llvm::is_contained(known, one))
      known.push_back(one);
}

/// One declaration leaves a fact for each dtype, language and configuration that sees it otherwise.
std::vector<Declared> distinctDeclarations(const Facts &facts, const SourceFile &file) {
  std::map<std::tuple<size_t, Declared::Kind, std::string>, Declared> byName;
  for (DeclarationFact &fact : facts.at<DeclarationFact>({file.path, 0})) {
    fact.file = &file;
    fact.isParsed = true;
    auto [entry, isNew] = byName.try_emplace({fact.nameFirst, fact.kind, fact.name}, fact);
    if (isNew)
      continue;
    Declared &known = entry->second;
    known.first = std::min(known.first, fact.first);
    known.last = std::max(known.last, fact.last);
    known.isKernel |= fact.isKernel;
    known.isOnDevice |= fact.isOnDevice;
    known.externC = known.externC ? known.externC : fact.externC;
    addNew(known.symbols, fact.symbols);
    for (Declared::Parameter &parameter : fact.takes) {
      auto same =
          llvm::partition_point(known.takes, [&](auto &one) { return one.last < parameter.first; });
      if (same != known.takes.end() && same->first <= parameter.last)
        addNew(same->types, parameter.types);
      else
        known.takes.insert(same, std::move(parameter));
    }
  }
  auto all = llvm::make_second_range(byName);
  return {std::make_move_iterator(all.begin()), std::make_move_iterator(all.end())};
}

/// Declarations that share tokens become one.
std::vector<Declared> topLevel(std::vector<Declared> all) {
  std::ranges::sort(all, {}, [](const Declared &one) {
    return std::tie(one.first, one.isNested, one.nameFirst, one.kind, one.name);
  });
  std::vector<Declared> top;
  for (auto one = all.begin(); one != all.end();) {
    // The class of such a member is in another file.
    if (one->isNested) {
      ++one;
      continue;
    }
    size_t first = one->first, last = one->last;
    std::vector<Declared> parts;
    for (; one != all.end() && one->first <= last; ++one) {
      last = std::max(last, one->last);
      parts.push_back(std::move(*one));
    }
    top.push_back(combined(std::move(parts), first, last));
  }
  return top;
}

} // namespace

const DeclarationIndex::File &DeclarationIndex::read(const SourceFile &file) const {
  auto [entry, isNew] = files.try_emplace(&file);
  File &found = entry->second;
  if (!isNew)
    return found;
  std::vector<Declared> inCode;
  for (Declared &one : facts ? distinctDeclarations(*facts, file) : std::vector<Declared>())
    (file.tokens[one.first].directive == None ? inCode : found.inMacros).push_back(std::move(one));
  found.top = outlineOf(file, topLevel(std::move(inCode)));

  for (const Declared &one : llvm::concat<const Declared>(found.top, found.inMacros)) {
    found.functions.push_back(&one);
    llvm::append_range(found.functions, llvm::make_pointer_range(one.inner));
  }
  std::erase_if(found.functions, [](auto *one) { return one->kind != Declared::Function; });
  std::ranges::sort(found.functions, {},
                    [](const Declared *one) { return std::tie(one->nameFirst, one->name); });
  return found;
}

const Declared *DeclarationIndex::around(const SourceFile &file, size_t token) const {
  llvm::ArrayRef<Declared> all = of(file);
  const Declared *found = llvm::partition_point(all, [&](auto &one) { return one.last < token; });
  return found != all.end() && found->first <= token ? found : nullptr;
}

std::optional<Declared> DeclarationIndex::functionAt(const Mention &name) const {
  llvm::ArrayRef<const Declared *> all = functions(*name.file);
  const auto *found =
      llvm::partition_point(all, [&](auto *one) { return one->nameFirst < name.first; });
  if (found != all.end() && (*found)->nameFirst == name.first && (*found)->parameters)
    return **found;
  if (facts && llvm::any_of(referencesAt(*facts, *name.file, name.range()),
                            [](const Reference &one) { return one.role <= Reference::Candidate; }))
    return std::nullopt;
  // The outline leaves out what the bodies of unparsed functions and macros declare.
  std::optional<Declared> guess = guessDeclaredAt(name);
  return guess && guess->kind == Declared::Function ? guess : std::nullopt;
}

Finding &exactIfParsed(Finding &finding, const Declared &declared, const llvm::Twine &what) {
  return declared.isParsed
             ? finding.exact(what)
             : finding.review(what + "; no parse reached the declaration, so check that it was "
                                     "read right");
}

} // namespace thcm
