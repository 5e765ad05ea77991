// `apply`: the checks before a port is written, and the recovery from a run that was interrupted.
#pragma once

#include "tool/Port.h"

namespace thcm {

struct ApplyOptions {
  /// --out: port into a copy here.
  std::string out;
  bool allowDirty = false, commit = false;
};

/// Finishes or rolls back the change that an interrupted run left in `folder`. The caller holds the
/// folder's lock, here and in `apply`.
Error recover(StringRef folder);

/// After an error the tree is as it was.
Error apply(const Port &port, const ApplyOptions &options);

} // namespace thcm
