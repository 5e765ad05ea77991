// The pipeline: discover -> census -> parse -> match -> plan -> re-check. It writes nothing.
#pragma once

#include "tool/discover/Listing.h"
#include "tool/frontend/Survey.h"
#include "tool/plan/Plan.h"

namespace thcm {

struct PortOptions {
  RuleSet rules;
  FrontendOptions frontend;
  /// Read tokens only.
  bool quick = false;
  Excludes excludes;
};

struct Port {
  /// As it was found.
  Tree tree;
  /// In order of place.
  std::vector<Finding> findings;
  Plan plan;
  Facts facts;
  std::vector<Omission> omitted;
  /// How many findings the user's comments and excludes have taken out of `findings`.
  size_t suppressed = 0;

  size_t count(Status status) const;
};

/// The files of `folder` that a port reads.
Expected<Tree> loadTree(StringRef folder, const PortOptions &options);

Expected<Port> portTree(Tree tree, const PortOptions &options, std::vector<Omission> omitted = {});
Expected<Port> portTree(StringRef folder, const PortOptions &options);

} // namespace thcm
