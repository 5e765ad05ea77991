// The table of Python names: matchers/python/names.yaml, and then the user's own rows.
#pragma once

#include "matchers/core/Yaml.h"
#include "tool/support/Error.h"

namespace thcm {

llvm::ArrayRef<Yaml> pythonNames();

/// A row's full dotted names, each with its parameters if it has some.
std::vector<std::string> oldNamesOf(const Yaml &row);
/// What takes the place of one of those.
std::string newCodeOf(const Yaml &row, StringRef old);

/// Fails, with the row's place, if the Python in one of the user's rows does not parse.
Error checkOwnPythonNames();

} // namespace thcm
