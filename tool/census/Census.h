// Every legacy name in the tree, and every name that a rule answers for, from raw tokens alone.
#pragma once

#include "tool/census/RuleSet.h"

#include "llvm/ADT/DenseSet.h"

namespace thcm {

struct Sighting {
  Mention mention;
  /// The rule that answers for the name in this file, selected or not.
  const Rule *rule;
};

class Census {
public:
  Census(const Tree &tree, const RuleSet &rules, unsigned jobs);

  /// Lets the compiler say which names are the tree's own, wherever a parse reached them.
  void settle(const Tree &tree, const Facts &facts);
  /// See `RuleContext::originOf`.
  std::optional<Origin> originOf(const Facts &facts, const SourceFile &file, Range name) const;

  /// In order. A name that the tree defines for itself is left out, unless its rule asks for it.
  ArrayRef<Sighting> in(const SourceFile &file) const;
  bool covers(const Rule &rule, const SourceFile &file) const;

private:
  void readAll(const Tree &tree, unsigned jobs);
  void dropRulesOutOfScope();

  const llvm::DenseSet<const SourceFile *> copies;
  llvm::DenseMap<const SourceFile *, std::vector<Sighting>> sightings;
  /// Those that were left out because tokens show a definition, other than a macro's, of their
  /// name.
  llvm::DenseMap<const SourceFile *, std::vector<Sighting>> doubtful;
  llvm::DenseSet<Symbol> defined;
  llvm::DenseSet<const SourceFile *> extensionFiles;
};

} // namespace thcm
