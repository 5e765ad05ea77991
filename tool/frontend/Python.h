// Parses the tree's Python build files with the interpreter's own `ast`. None of them is run.
#pragma once

#include "matchers/core/Facts.h"
#include "matchers/core/Tree.h"
#include "tool/support/Error.h"

namespace thcm {

/// A build::Script or a python::Unreadable for each. With no such file, no Python is needed.
Expected<Facts> readPython(const Tree &tree);

} // namespace thcm
