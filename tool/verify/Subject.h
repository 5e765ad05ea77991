// The two trees that `verify` compares.
#pragma once

#include "tool/support/Files.h"
#include "tool/verify/Options.h"

namespace thcm::verification {

struct Subject {
  /// Holds the legacy tree, if that came from git.
  std::optional<TemporaryFolder> checkout;
  Tree legacy, ported;
  /// What the tool makes of the legacy tree.
  std::vector<Finding> findings;
  /// Whether `ported` is the tool's own port, so that the findings describe it.
  bool ownPort;
  /// The user's -I and -D.
  Flags flags;
  /// What the tool's port calls each generic function, by where its legacy name is written.
  std::map<Location, std::string> templateNames;
};

Expected<Subject> loadSubject(const Options &options);

/// The files of `folder` as they were at `revision`.
Expected<TemporaryFolder> checkOut(StringRef folder, StringRef revision);

/// Fails if the sides have the same sources, and names the revision that was probably meant.
Error checkSidesDiffer(const Options &options, const Tree &legacy, const Tree &ported);

bool isPointwise(const Finding &finding);

} // namespace thcm::verification
