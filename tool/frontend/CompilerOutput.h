// Reads what GCC and nvcc print about a copy of a tree.
#pragma once

#include "matchers/core/Tree.h"

namespace thcm {

/// The start of a line of the tree. `path` is under `copy`, or relative to its `folder`.
std::optional<Location> placeInCopy(const Tree &tree, StringRef copy, StringRef folder,
                                    StringRef path, StringRef line);

struct CompilerError {
  std::string message;
  /// If it is in the tree.
  std::optional<Location> place;
};

std::optional<CompilerError> firstCompilerError(const Tree &tree, StringRef copy, StringRef folder,
                                                StringRef output);

} // namespace thcm
