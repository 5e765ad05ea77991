#pragma once

#include "matchers/core/Rule.h"

namespace thcm::build {

Rule standardRule();
Rule runtimeStandardRule();
Rule architecturesRule();
Rule librariesRule();
Rule includeFoldersRule();
Rule pathsArgumentRule();
Rule versionGateRule();
Rule renamedSourceRule();
Rule linkedThRule();
Rule unreadableRule();

inline std::vector<Rule> rules() {
  return {standardRule(),       runtimeStandardRule(), architecturesRule(), librariesRule(),
          includeFoldersRule(), pathsArgumentRule(),   versionGateRule(),   renamedSourceRule(),
          linkedThRule(),       unreadableRule()};
}

} // namespace thcm::build
