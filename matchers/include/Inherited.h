// What a file got through THC's headers without asking for it.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::include {

/// The headers that the files which read `legacyHeader` through `file` need once it has gone.
std::vector<Need> inheritedHeaders(const RuleContext &context, const SourceFile &file,
                                   StringRef legacyHeader);

} // namespace thcm::include
