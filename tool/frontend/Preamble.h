// PyTorch's headers take ten seconds to parse, so they are precompiled once and kept.
#pragma once

#include "tool/discover/Toolchain.h"
#include "tool/frontend/HeaderNames.h"
#include "tool/frontend/IncludeGraph.h"

#include <map>
#include <set>

namespace thcm {

/// For each `clang` command, the path of its precompiled preamble in the user's cache.
Expected<std::map<std::vector<std::string>, std::string>>
cachedPreambles(const std::set<std::vector<std::string>> &commands, const Torch &torch,
                unsigned jobs);

/// What was noted while one of those was precompiled.
HeaderNames namesIn(const std::string &preamble);
IncludeGraph includesIn(const std::string &preamble);

} // namespace thcm
