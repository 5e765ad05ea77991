// The tensor parameters that can be references, as nothing could tell those from copies.
#pragma once

#include "matchers/tensor/Names.h"

namespace thcm::tensor {

/// Where their types start, in definitions and prototypes. They belong to functions that only
/// Python calls, through an ffi module, and that only read them or take their data.
std::set<Location> readOnlyParameters(const RuleContext &context, ArrayRef<Name> names);

} // namespace thcm::tensor
