#pragma once

#include "matchers/build/Script.h"

namespace thcm::build {

/// The items of a list that name a GPU which CUDA no longer knows.
std::vector<Range> rejectedArchitectures(const WordList &list, Baseline baseline);

} // namespace thcm::build
