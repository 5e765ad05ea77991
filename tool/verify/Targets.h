// What a harness exercises: the sites, the functions that reach them, and the units to build.
#pragma once

#include "tool/verify/Definitions.h"
#include "tool/verify/Subject.h"

namespace thcm::verification {

struct Site {
  const Finding *finding;
  Position position;
  /// Absent if the finding is not a call that is written out.
  std::optional<Call> call;
  std::set<std::string> dtypes;
  /// Why no call can exercise it. Empty if one may.
  std::string obstacle;
};

struct Entry {
  Definition function;
  /// Those of the sites below, as it compiles them.
  std::set<std::string> dtypes;
  std::set<size_t> sites;
};

struct Targets {
  std::vector<Site> sites;
  std::vector<Entry> entries;
  /// The main files that both sides build.
  std::set<std::string> units;
};

Expected<Targets> findTargets(const Subject &subject, const FrontendOptions &options);

} // namespace thcm::verification
