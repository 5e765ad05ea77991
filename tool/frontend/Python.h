// Parses the tree's Python with the interpreter's own `ast`. None of it is run.
#pragma once

#include "matchers/core/Facts.h"
#include "matchers/core/Tree.h"
#include "tool/support/Error.h"

namespace thcm {

/// Reads the files that may build an extension or call one, into a build::Script and the facts of
/// matchers/python/Facts.h. With no such file, no Python is needed.
Expected<Facts> readPython(const Tree &tree);

} // namespace thcm
