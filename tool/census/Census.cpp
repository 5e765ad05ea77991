#include "tool/census/Census.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/Outline.h"
#include "matchers/device/Copies.h"
#include "tool/census/Scope.h"

#include <atomic>
#include <thread>

namespace thcm {
namespace {

struct Meaning {
  bool isLegacy;
  const Rule *rule;
};

bool isLegacy(StringRef name) {
  return name.consume_front("<") ? isLegacyHeader(name.drop_back()) : isLegacyName(name);
}

/// Asks the rules about each distinct name once.
class Dictionary {
public:
  Meaning lookup(StringRef name) {
    auto [entry, isNew] = meanings.try_emplace(name);
    if (isNew)
      entry->second = {isLegacy(name), ruleFor(name)};
    return entry->second;
  }

private:
  llvm::StringMap<Meaning> meanings;
};

std::vector<Sighting> read(const Tree &tree, const SourceFile &file, Dictionary &dictionary) {
  std::vector<Sighting> found;
  auto consider = [&](Mention mention) {
    if (Meaning meaning = dictionary.lookup(mention.name); meaning.isLegacy || meaning.rule)
      found.push_back({std::move(mention), meaning.rule});
  };
  auto include = file.includes.begin();
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    if (include != file.includes.end() && file.tokens[i].directive == include->directive) {
      size_t last = file.directives[include->directive].last;
      if (!tree.resolve(*include))
        consider({&file, i + 2, last, ("<" + include->header + ">").str()});
      ++include;
      i = last;
    } else if (file.is(i, tok::raw_identifier)) {
      // This is the hot loop of `scan --quick`: most words stop here, with nothing allocated.
      if (Meaning meaning = dictionary.lookup(file.spelling(i)); meaning.isLegacy || meaning.rule)
        consider(mentionAt(file, i));
    }
  }
  return found;
}

/// Whether this is where a macro, a function, a type or a variable is defined.
bool isDefinition(const Mention &name) {
  const SourceFile &file = *name.file;
  if (file.spelling(name.first - 1) == "define")
    return !name.name.ends_with("_GENERIC_FILE");
  if (file.spelling(name.first - 1) == "namespace")
    return file.is(name.first + 1, tok::l_brace);
  std::optional<Declared> guess = guessDeclaredAt(name);
  // A macro's variable may serve code that TH's own macros run too.
  if (guess && guess->kind == Declared::Variable && macroAround(file, name.first))
    return false;
  // A pasted name is that of THC's own generic function, and a specialisation is of THC's class.
  return guess && guess->isDefinition && guess->nameLast == name.first && name.first == name.last &&
         !(guess->members && file.is(name.last + 1, tok::less));
}

/// Whether the tree defines a macro only where PyTorch lacks it, and a unit with `user` goes
/// without.
bool missesFallback(const Tree &tree, const SourceFile &user, StringRef macro,
                    ArrayRef<const SourceFile *> definers) {
  auto isFallback = [&](const SourceFile *definer) {
    return StringRef(definer->text).contains(("ifndef " + macro).str());
  };
  return llvm::all_of(definers, isFallback) && llvm::any_of(tree.units(), [&](const Unit &unit) {
           return unit.files.contains(&user) && llvm::none_of(definers, [&](auto *definer) {
                    return unit.files.contains(definer);
                  });
         });
}

} // namespace

void Census::readAll(const Tree &tree, unsigned jobs) {
  std::vector<const SourceFile *> files;
  for (const SourceFile &file : tree.files())
    if (file.isCode() && !Tree::isBundled(file) && !copies.contains(&file)) {
      files.push_back(&file);
      sightings.try_emplace(&file);
    }
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> readers(jobs);
  for (std::jthread &reader : readers)
    reader = std::jthread([&] {
      Dictionary dictionary;
      for (size_t i = next++; i < files.size(); i = next++)
        sightings.find(files[i])->second = read(tree, *files[i], dictionary);
    });
}

Census::Census(const Tree &tree, const RuleSet &rules, unsigned jobs)
    : copies(device::copiesOfThc(tree)) {
  readAll(tree, jobs);
  llvm::StringMap<llvm::SetVector<const SourceFile *>> definers;
  for (const auto &[file, found] : sightings)
    for (const Sighting &sighting : found)
      if (isDefinition(sighting.mention))
        definers[file->spelling(sighting.mention.first)].insert(file);

  for (auto &[file, found] : sightings) {
    llvm::SetVector<const SourceFile *> companions;
    llvm::erase_if(found, [&](const Sighting &sighting) {
      if (tree.holdsThc())
        return !sighting.rule || sighting.rule->scope != Scope::Everywhere;
      auto defined = definers.find(file->spelling(sighting.mention.first));
      // A macro of the tree's, such as THCIndexTensor_(copy), may still spell THC's function.
      bool isPasted = sighting.mention.first != sighting.mention.last;
      if (defined == definers.end() ||
          (sighting.rule && (sighting.rule->takesOwnNames || isPasted)))
        return false;
      if (companions.empty())
        companions = tree.companions(*file);
      if (llvm::none_of(defined->second, [&](auto *by) { return companions.contains(by); }))
        return false;
      if (tree.definesMacro(defined->first()))
        return !missesFallback(tree, *file, defined->first(), defined->second.getArrayRef());
      doubtful[file].push_back(sighting);
      return true;
    });
  }

  extensionFiles = findExtensionFiles(tree, *this, rules.making(Change::Tensors));
  dropRulesOutOfScope();
}

void Census::settle(const Tree &tree, const Facts &facts) {
  for (const Location &place : facts.places<Reference>())
    for (const Reference &reference : facts.at<Reference>(place))
      if (reference.role == Reference::Definition)
        defined.insert(reference.symbol);
  if (tree.holdsThc())
    return;
  for (auto &[file, found] : sightings) {
    auto origin = [&](const Sighting &seen) {
      return originOf(facts, *file, seen.mention.range());
    };
    llvm::erase_if(found, [&](const Sighting &seen) {
      bool isWanted = seen.rule && seen.rule->takesOwnNames;
      return !isWanted && seen.mention.first == seen.mention.last && origin(seen) == Origin::Tree;
    });
    llvm::copy_if(doubtful[file], std::back_inserter(found),
                  [&](const Sighting &seen) { return origin(seen) == Origin::Legacy; });
    llvm::sort(found, [](const Sighting &a, const Sighting &b) {
      return a.mention.first < b.mention.first;
    });
  }
  dropRulesOutOfScope();
}

std::optional<Origin> Census::originOf(const Facts &facts, const SourceFile &file,
                                       Range name) const {
  std::optional<Origin> origin;
  for (const Reference &reference : referencesAt(facts, file, name)) {
    if (reference.origin == Origin::Legacy)
      return Origin::Legacy;
    if (reference.origin == Origin::Library || defined.contains(reference.symbol))
      origin = std::max(origin.value_or(Origin::Tree), reference.origin);
  }
  return origin;
}

void Census::dropRulesOutOfScope() {
  for (auto &[file, found] : sightings) {
    for (Sighting &sighting : found)
      if (sighting.rule && !covers(*sighting.rule, *file))
        sighting.rule = nullptr;
    llvm::erase_if(found, [&](const Sighting &sighting) {
      return !sighting.rule && !isLegacy(sighting.mention.name);
    });
  }
}

ArrayRef<Sighting> Census::in(const SourceFile &file) const {
  auto found = sightings.find(&file);
  return found == sightings.end() ? ArrayRef<Sighting>() : ArrayRef(found->second);
}

bool Census::covers(const Rule &rule, const SourceFile &file) const {
  return !Tree::isBundled(file) && !copies.contains(&file) &&
         (rule.scope == Scope::Everywhere || extensionFiles.contains(&file));
}

} // namespace thcm
