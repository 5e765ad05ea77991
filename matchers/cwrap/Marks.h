// A new source is first written with real addresses for every functor, which is always right. The
// analysis of the `pointwise` rules then says which functors can have registers.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::cwrap {

/// Records what the functor of each `apply_by_address` does.
void observeApplies(const ParsedUnit &unit, Facts &facts);

/// The text of `draft` with `apply` and its marks wherever `facts` allow them.
std::string withMarks(const SourceFile &draft, const Facts &facts);

} // namespace thcm::cwrap
