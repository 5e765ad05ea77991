// `thc-migrate check`: whether a tree builds and loads with the installed PyTorch and CUDA.
#pragma once

#include "tool/Port.h"

namespace thcm::check {

struct Result {
  /// With a finding for each failure, and no plan.
  Port port;
  size_t builds = 0, libraries = 0, imports = 0;
};

/// The copy stays at `out`, if that is given.
Expected<Result> checkTree(StringRef folder, const PortOptions &options, StringRef out);

/// What passed, and what was not checked.
void printSummary(const Result &result, llvm::raw_ostream &out);

} // namespace thcm::check
