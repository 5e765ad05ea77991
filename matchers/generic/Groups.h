// An `#if` with its `#elif`s, its `#else` and its `#endif`, and the removal of whole lines.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::generic {

struct Group {
  const SourceFile *file;
  /// Indices into the file's branches.
  std::vector<int> branches;

  const Directive &directive(int branch) const {
    return file->directives[file->branches[branch].directive];
  }
  const Directive &opening() const { return directive(branches.front()); }
  const Directive &endif() const;
  /// A branch's tokens, as [first, end).
  std::pair<size_t, size_t> tokens(int branch) const;
  /// Whether one of its tests names a `THC_REAL_IS_*` or a `TH_REAL_IS_*`.
  bool testsDtype() const;
  /// The lines to delete so that only `kept` remains, or nothing of the group for `None`.
  std::vector<Range> linesAround(int kept) const;
  /// A finding about the group's first line.
  Finding finding() const { return {.file = file->path, .range = file->span(opening())}; }
};

/// The groups that have their `#endif`, in the order in which they open.
std::vector<Group> groupsOf(const SourceFile &file);

/// If each branch opens a call that goes on after the group, and they differ only in the callee:
/// the callees' tokens.
std::vector<size_t> splitCallees(const Group &group);

/// From the line of `code`'s first byte to the end of the line of its last.
Range linesOf(const SourceFile &file, Range code);

/// Deletes `lines`, which are in order, and the blank lines that would pile up in their place.
void removeLines(const RuleContext &context, Finding &finding, ArrayRef<Range> lines);

} // namespace thcm::generic
