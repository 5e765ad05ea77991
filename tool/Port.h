// The pipeline: discover -> census -> parse -> match -> plan -> re-check. It writes nothing.
#pragma once

#include "tool/frontend/Survey.h"
#include "tool/plan/Plan.h"

namespace thcm {

struct PortOptions {
  RuleSet rules;
  FrontendOptions frontend;
  /// Read tokens only.
  bool quick = false;
};

struct Port {
  /// As it was found.
  Tree tree;
  /// In order of place.
  std::vector<Finding> findings;
  Plan plan;
  Facts facts;

  size_t count(Status status) const;
};

Expected<Port> portTree(Tree tree, const PortOptions &options);
Expected<Port> portTree(StringRef folder, const PortOptions &options);

} // namespace thcm
