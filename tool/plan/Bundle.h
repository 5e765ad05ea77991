// Copies the bundled headers into a tree. Ported files include them by relative path, so the
// tree's build needs no new flag and no library.
#pragma once

#include "matchers/core/Finding.h"
#include "matchers/core/Tree.h"

namespace thcm {

class Bundle {
public:
  /// The copy goes where the tree already has one, or else in the folder that holds all its users.
  Bundle(const Tree &tree, ArrayRef<Need> needs);

  /// Adds the headers that `needs` reach and the tree lacks, and renews an earlier release's.
  std::vector<Edit> edits() const;
  /// How the file that has `need` includes its header.
  std::string pathFor(const Need &need) const;

private:
  /// The tree's copies under `folder` that are out of date. There are none if the user edited any.
  std::vector<const SourceFile *> outdatedIn(StringRef folder) const;

  const Tree &tree;
  llvm::SetVector<StringRef> headers;
  /// The folder that holds tensoriter/ and aten_compat/.
  std::string home;
};

} // namespace thcm
