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

  /// The headers that `needs` reach and the tree lacks.
  std::vector<Edit> newFiles() const;
  /// How the file that has `need` includes its header.
  std::string pathFor(const Need &need) const;

private:
  const Tree &tree;
  llvm::SetVector<StringRef> headers;
  /// The folder that holds tensoriter/ and aten_compat/.
  std::string home;
};

} // namespace thcm
