// A build that names a source which is not there fails, however well the others compile.
#pragma once

#include "matchers/build/Script.h"

namespace thcm {

/// Whether a setup script is taken to be left over: the tree has none of its sources, and has those
/// of another extension.
bool isUnused(const Tree &tree, const Facts &facts, const build::Script &script);

std::vector<Finding> missingSources(const Tree &tree, const Facts &facts);

} // namespace thcm
