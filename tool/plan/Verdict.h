// Whether the ported tree builds: the errors that the port leaves, and what could not be checked.
#pragma once

#include "tool/discover/Listing.h"
#include "tool/plan/Recheck.h"

namespace thcm {

struct VerdictRequest {
  const Tree &tree;
  const Plan &plan;
  const Recheck &recheck;
  Frontend &frontend;
  /// Whether a source is expected to build after the port, even if no rule had work in it.
  llvm::function_ref<bool(const SourceFile &)> mustBuild;
};

/// Adds a finding for the first error of each unit. A `manual` finding in code that nothing builds
/// becomes a hazard.
Error giveVerdict(const VerdictRequest &request, std::vector<Finding> &findings,
                  std::vector<Omission> &omitted);

} // namespace thcm
