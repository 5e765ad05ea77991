// Marks the statements of the legacy tree that a port changes, so that a run tells which edits it
// has reached. Every line keeps its number.
#pragma once

#include "tool/plan/Plan.h"

#include "llvm/Support/JSON.h"

namespace thcm::verification {

struct Probes {
  /// Puts the probes into the legacy tree.
  Plan plan;
  /// Each edit's place, and the probes of which any one shows that it was reached.
  llvm::json::Array edits;
  size_t count = 0;
  bool mayRunOnDevice = false;
};

Probes probesForFindings(const Tree &legacy, ArrayRef<Finding> findings);
/// For a port that has no findings, an edit is a statement that the port does not have.
Probes probesForChanges(const Tree &legacy, const Tree &ported);

} // namespace thcm::verification
