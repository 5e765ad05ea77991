// Parses the tree's Python with the interpreter's own `ast`. None of it is run.
#pragma once

#include "matchers/core/Rule.h"
#include "tool/support/Error.h"

namespace thcm {

/// Reads the files that may build an extension or call one, into a build::Script and the facts of
/// matchers/python/Facts.h. With no such file, no Python is needed. In a tree that uses PyTorch,
/// those of `rules` that are written in Python run on all its files.
Expected<Facts> readPython(const Tree &tree, ArrayRef<const Rule *> rules = {});

/// Why each of these Python files does not parse, by its path.
Expected<std::map<std::string, std::string>> syntaxErrorsIn(const Tree &tree,
                                                            ArrayRef<const SourceFile *> files);

} // namespace thcm
