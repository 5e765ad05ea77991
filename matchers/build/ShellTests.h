// The conditions of a shell script or a Makefile, as a Python script that it starts can test them.
#pragma once

#include "matchers/build/ShellValues.h"

namespace thcm::build {

/// A Python expression, and the outcome that means that the test holds. A test that always has one
/// outcome is "True".
using PythonTest = std::pair<std::string, bool>;

/// For the operands of `[` or `test`, if they only read the environment.
std::optional<PythonTest> shellTest(StringRef command, const ShellValues &values);
/// For `ifdef`, `ifeq` and their opposites. make exports the variables of its command line, and
/// those override the Makefile's own.
std::optional<PythonTest> makeTest(StringRef line, const ShellValues &values);

} // namespace thcm::build
