// The commands that follow a run, spelled out for the user's tree.
#pragma once

#include "tool/cli/Options.h"

namespace thcm {

/// A heading and its lines, or nothing. For `apply`, it must be asked before the port is written.
std::string nextSteps(const Options &options, const Port &port);

} // namespace thcm
