// A build that names a source which is not there fails, however well the others compile.
#pragma once

#include "matchers/core/Facts.h"
#include "matchers/core/Finding.h"
#include "matchers/core/Tree.h"

namespace thcm {

std::vector<Finding> missingSources(const Tree &tree, const Facts &facts);

} // namespace thcm
