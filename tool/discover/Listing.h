// The names in a source tree. Nothing is read yet.
#pragma once

#include "matchers/core/Tree.h"
#include "tool/support/Error.h"

#include "llvm/Support/GlobPattern.h"

namespace thcm {

/// The patterns of `exclude` in the configuration.
class Excludes {
public:
  /// As in a .gitignore, one with no slash inside matches at any depth. `*` also matches slashes.
  Error add(StringRef pattern);
  /// Whether a pattern matches `path` or a folder above it.
  bool match(StringRef path) const;

private:
  /// The patterns refer to their text.
  std::vector<std::shared_ptr<const std::string>> texts;
  std::vector<llvm::GlobPattern> patterns;
};

/// A file or a link that the port leaves out.
struct Omission {
  enum Kind {
    /// By git, or by the configuration. These two are told as a count.
    Ignored,
    Excluded,
    /// Told by name.
    Skipped,
    /// A source that may hold legacy code, so that it needs a `manual` finding.
    Refused,
    /// A source that was read, but is not known to compile. The summary names it.
    Unchecked,
  };

  std::string path;
  Kind kind;
  std::string why;
};

struct Listing {
  std::vector<std::string> files;
  /// Files with an unknown ending, which a source may include all the same.
  std::vector<std::string> others;
  Tree::Links links;
  /// These include the ignored and the excluded files, which the build may still turn out to use.
  std::vector<Omission> omitted;
};

/// Skips version control, Python environments and CMake's output. Follows no link to a folder, and
/// none out of the tree. `root` has no links in it.
Expected<Listing> list(StringRef root, const Excludes &excludes);

} // namespace thcm
