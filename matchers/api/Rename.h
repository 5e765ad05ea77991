// Rules that are little more than their rows.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm {

/// Has the last word on a ported mention. It returns false if the name is to be left alone.
using Refiner = bool (*)(const RuleContext &, const Mention &, Finding &);

/// For names that today's libraries lack whatever header is supplied.
bool refineRemoved(const RuleContext &, const Mention &, Finding &finding);

/// Completes `rule` so that it carries out the rows that name it.
Rule withRenames(Rule rule, Refiner refine = nullptr);

} // namespace thcm
