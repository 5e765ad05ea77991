#pragma once

#include "matchers/core/Rule.h"

namespace thcm::ffi {

Rule prototypeRule();
Rule bindingsRule();
Rule buildScriptRule();
Rule nvccCommandRule();
Rule generatedPackageRule();
Rule setupScriptRule();

inline std::vector<Rule> rules() {
  return {prototypeRule(),   bindingsRule(),         buildScriptRule(),
          nvccCommandRule(), generatedPackageRule(), setupScriptRule()};
}

} // namespace thcm::ffi
