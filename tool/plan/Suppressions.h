// The code that the user keeps from the rules, with comments or with `exclude`.
#pragma once

#include "matchers/core/Finding.h"
#include "tool/discover/Listing.h"

namespace thcm {

class Suppressions {
public:
  /// Reads the comments "thc-migrate: ignore", "ignore-next-line", "ignore-begin" and "ignore-end".
  /// Each may name rules and families in brackets.
  static Expected<Suppressions> read(const Tree &tree, const Excludes &excludes);

  /// Whether the finding is about suppressed code, and so is neither applied nor reported.
  bool hide(const Finding &finding) const { return cover(finding.rule, finding.where()); }
  /// The first place in suppressed code that the finding would change.
  std::optional<Location> firstChange(const Finding &finding) const;

private:
  struct Region {
    Range range;
    /// Empty for all of them.
    std::vector<std::string> rules;
  };

  Error readComments(const SourceFile &file);
  bool cover(StringRef rule, const Location &where) const;

  llvm::StringMap<std::vector<Region>> regions;
};

} // namespace thcm
