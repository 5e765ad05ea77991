// `#if THC_REAL_IS_*` becomes `if constexpr`.
#pragma once

#include "matchers/generic/Declarations.h"

namespace thcm::generic {

/// Why some dtype test of `file` has no equivalent in a template. Empty if all have one.
std::string obstacleInBranches(const Facts &facts, const SourceFile &file,
                               ArrayRef<Declared> declarations);

/// Ports each dtype test that no earlier rule removed.
void portBranches(RuleContext &context, const SourceFile &file, ArrayRef<Range> declarations);

} // namespace thcm::generic
