// Reads the cause of a failed step out of all that it printed.
#pragma once

#include "tool/check/Workshop.h"

namespace thcm::check {

struct Cause {
  Location place;
  std::string message, remedy;
  /// Whether no port could help.
  bool isOfThisMachine = false;
};

/// `copy` is the root that the step ran under.
Cause causeOf(const Tree &tree, StringRef copy, const Step &step, StringRef log);

StringRef lastLine(StringRef log);

} // namespace thcm::check
