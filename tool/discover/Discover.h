// Reads a source tree from disk.
#pragma once

#include "tool/discover/Listing.h"
#include "tool/frontend/Frontend.h"

namespace thcm {

struct Discovery {
  Tree tree;
  /// In order of their paths.
  std::vector<Omission> omitted;
};

/// The absolute path of `folder`, with no links in it.
Expected<std::string> rootOf(StringRef folder);

/// A file that git ignores is read only if the tree includes it or a build file names it, and one
/// that is excluded only if the tree includes it.
Expected<Discovery> discover(StringRef folder, const Excludes &excludes,
                             const FrontendOptions &options);

} // namespace thcm
