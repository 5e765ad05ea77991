#pragma once

#include "matchers/core/Rule.h"

namespace thcm::ffi {

Rule bindingsRule();
Rule buildScriptRule();
Rule nvccCommandRule();
Rule generatedPackageRule();
Rule setupScriptRule();

inline std::vector<Rule> rules() {
  return {bindingsRule(), buildScriptRule(), nvccCommandRule(), generatedPackageRule(),
          setupScriptRule()};
}

} // namespace thcm::ffi
