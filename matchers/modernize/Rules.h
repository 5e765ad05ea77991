// The `modernize` family: deprecated spellings that still compile.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::modernize {

Rule nameRule();
Rule tensorRule();

inline std::vector<Rule> rules() { return {nameRule(), tensorRule()}; }

} // namespace thcm::modernize
