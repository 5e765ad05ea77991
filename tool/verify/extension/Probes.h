// Marks the statements of the legacy tree that a port changes, so that a run tells which edits it
// has reached. Every line keeps its number.
#pragma once

#include "tool/Port.h"

#include "llvm/Support/JSON.h"

namespace thcm::verification {

struct Probes {
  /// Puts the probes into the legacy tree, and the edits that it cannot run without.
  Plan plan;
  /// A line of the report for each of those edits.
  llvm::json::Array sharedEdits;
  /// Each edit's place, and the probes of which any one shows that it was reached.
  llvm::json::Array edits;
  /// The file of each finding that is still left to do by hand.
  llvm::json::Array manual;
  size_t count = 0;
  bool mayRunOnDevice = false;
};

/// A file that `ported` has as the tool would write it has the tool's findings for its edits. In
/// any other, an edit is a statement that the port does not have.
Probes probesFor(const Port &ours, const Tree &ported);

} // namespace thcm::verification
