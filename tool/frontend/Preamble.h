// PyTorch's headers take ten seconds to parse, so they are precompiled once and kept.
#pragma once

#include "matchers/core/Source.h"
#include "tool/discover/Toolchain.h"

namespace thcm {

/// For each language's command, the path of its precompiled preamble in the user's cache.
Expected<std::map<Language, std::string>>
cachedPreambles(const std::map<Language, std::vector<std::string>> &commands, const Torch &torch,
                unsigned jobs);

} // namespace thcm
