// Runs tasks in child processes. A crash or a hang costs one task, and its memory goes with it.
#pragma once

#include "tool/support/Error.h"

namespace thcm {

struct TaskResult {
  /// What the task returned.
  std::string bytes;
  /// How it ended, if it did not return.
  std::string failure;
  bool isTimeout = false;
};

/// Runs task(0) to task(count - 1), `jobs` at a time and each for at most `seconds`. On a terminal,
/// a line that starts with `activity` shows the progress. The caller must have no other threads.
Expected<std::vector<TaskResult>> runIsolated(llvm::StringRef activity, size_t count, unsigned jobs,
                                              unsigned seconds,
                                              llvm::function_ref<std::string(size_t)> task);

} // namespace thcm
