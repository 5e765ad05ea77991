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

  /// In order. A name that the tree defines for itself is left out, unless its rule asks for it.
  ArrayRef<Sighting> in(const SourceFile &file) const;
  bool covers(const Rule &rule, const SourceFile &file) const;

private:
  void readAll(const Tree &tree, unsigned jobs);

  const llvm::DenseSet<const SourceFile *> copies;
  llvm::DenseMap<const SourceFile *, std::vector<Sighting>> sightings;
  llvm::DenseSet<const SourceFile *> extensionFiles;
};

} // namespace thcm
