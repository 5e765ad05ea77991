// One change for each file, however many findings touch it.
#pragma once

#include "matchers/core/Finding.h"
#include "matchers/core/Tree.h"

namespace thcm {

struct FileChange {
  /// Null for a new file.
  const SourceFile *before;
  std::string after;
  /// In order, disjoint, and with the file's own line endings.
  std::vector<Edit> edits;
  /// The file's new path, if it gets one.
  std::string movedTo;
  bool isDeleted = false;

  /// Where a byte of `after` came from. New text maps to the start of its edit.
  unsigned originalOffset(unsigned offset) const;
  /// Where the text of each edit is in `after`.
  std::vector<Range> spans() const;
};

/// By path from the tree's root, before any move.
using Plan = std::map<std::string, FileChange>;

/// `edits` must not overlap. Every byte outside them is kept.
FileChange changeOf(const SourceFile *before, std::vector<Edit> edits);

/// `change` followed by `later`, which are edits of its result, in order and disjoint.
FileChange refined(const FileChange &change, ArrayRef<Edit> later);

/// The findings' edits, the includes that they need, and the parts of the runtime that those reach.
Plan planFor(const Tree &tree, ArrayRef<Finding> findings);

/// Where the file now at `path` will be.
StringRef pathAfter(const Plan &plan, StringRef path);

/// The tree as it will be. Nothing is written.
Tree applied(const Tree &tree, const Plan &plan);

} // namespace thcm
