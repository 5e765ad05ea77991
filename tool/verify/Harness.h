// Writes the folder that builds both sides and compares them. See harness/ for its fixed part.
#pragma once

#include "tool/support/Resources.h"
#include "tool/verify/Targets.h"

namespace thcm::verification {

struct Harness {
  const Subject &subject;
  const Targets &targets;
  Device device;

  /// Fills a folder that exists.
  Error write(StringRef folder) const;
  /// Fills a folder that is missing or empty, and on an error leaves it so.
  Error emit(StringRef folder) const;
};

/// The files that are the same in every harness, by their paths in it.
std::map<std::string, StringRef> fixedFiles();

} // namespace thcm::verification
