// A tree's .thc-migrate.yaml.
#pragma once

#include "tool/discover/Listing.h"

namespace thcm {

constexpr unsigned FirstEra = 2014, LastEra = 2022;

struct Config {
  Excludes excludes;
  /// The folders start from the tree's root.
  std::vector<std::string> includeDirs, defines, rules, skipRules;
  std::optional<unsigned> era, minTorch;
};

/// All is empty if `folder` has no such file. The rules of its rule files join `allRules`.
Expected<Config> readConfig(StringRef folder);

/// The value of `min-torch`, as `Baseline` counts.
Expected<unsigned> minTorchOf(StringRef version);

} // namespace thcm
