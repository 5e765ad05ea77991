#pragma once

#include "matchers/core/Rule.h"

namespace thcm::build {

Rule standardRule();
Rule runtimeStandardRule();
Rule architecturesRule();
Rule librariesRule();
Rule relativeIncludeRule();
Rule pathsArgumentRule();
Rule versionGateRule();
Rule unreadableRule();

inline std::vector<Rule> rules() {
  return {standardRule(),        runtimeStandardRule(), architecturesRule(), librariesRule(),
          relativeIncludeRule(), pathsArgumentRule(),   versionGateRule(),   unreadableRule()};
}

} // namespace thcm::build
