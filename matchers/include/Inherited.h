// What a file got through THC's headers without asking for it.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::include {

/// The headers that the readers of `legacyHeader` need once it has gone. `include` is the end of
/// its directive.
std::vector<Need> inheritedHeaders(const RuleContext &context, const Location &include,
                                   StringRef legacyHeader);

} // namespace thcm::include
