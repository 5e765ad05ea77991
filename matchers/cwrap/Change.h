// The edits of a run, operator after operator. Each operator's edits build on those before it, and
// leave what a run of its own on the tree so far would have left.
#pragma once

#include "matchers/core/Finding.h"
#include "matchers/cwrap/Operators.h"

namespace thcm::cwrap {

/// A copy is a transaction: keep it if the operator's finding is accepted.
class Change {
public:
  /// The current operator's edits, and what its finding should say about them.
  std::vector<Edit> edits;
  std::vector<std::string> notes;
  std::set<const Operator *> ported;

  void replace(const SourceFile &file, Range range, const llvm::Twine &text);
  void insert(const SourceFile &file, unsigned offset, const llvm::Twine &text);
  /// Removes `code` with its lines. Of the blank lines on its two sides, those after it go too.
  void cut(const SourceFile &file, Range code);
  /// Includes `op`'s header in `file`, in order among those of other operators.
  void include(const SourceFile &file, const Operator &op);

  /// Whether an edit has removed or replaced the byte.
  bool isGone(const Location &place) const { return goneAround(place).has_value(); }
  bool isGone(const Item &item) const { return isGone({item.file->path, item.range.begin}); }

private:
  std::optional<Range> goneAround(const Location &place, bool onlyCuts = false) const;

  /// Each range, and whether nothing took its place.
  std::map<std::string, std::vector<std::pair<Range, bool>>> gone;
};

/// Deletes `op`'s blocks, or takes CUDA out of those that the CPU still uses.
void retireBlocks(const Operator &op, Change &change);
/// Points the dispatch lines and the C++ callers of `op`'s wrappers at the native functions.
llvm::Error repointCallers(const Framework &framework, const Operator &op, Change &change);
/// Makes THC's copies call the native one.
llvm::Error forwardCopies(const Framework &framework, const Operator &op, Change &change);
/// Deletes what `op` is made of in THC, as far as nothing else uses it.
void retireDefinitions(const Framework &framework, const Operator &op, Change &change);
/// Adds the new source to the build and drops emptied ones. False if the build needs a look.
bool updateBuild(const Framework &framework, const Operator &op, Change &change);

} // namespace thcm::cwrap
