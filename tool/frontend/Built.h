// Which sources the tree's builds compile.
#pragma once

#include "matchers/core/Facts.h"
#include "matchers/core/Tree.h"

namespace thcm {

struct Built {
  enum Certainty {
    /// Every build of the tree was read in full, and none has it.
    No,
    Perhaps,
    /// CMake, make or a script names it. Such a build may be optional, or another project's.
    ByCommands,
    /// A Python module is made of it.
    InModule
  } certainty = Perhaps;
  /// Whether torch.utils.cpp_extension compiles it, and so gives it PyTorch's include folders.
  bool isByTorch = false;
  /// Whether all the include folders that it gets are known.
  bool hasKnownFolders = false;
  /// Whether setuptools compiles it, and so gives it Python's own flags if it is host code.
  bool isBySetuptools = false;
};

/// For each unit's main file, by its path.
llvm::StringMap<Built> builtSources(const Tree &tree, const Facts &facts);

} // namespace thcm
