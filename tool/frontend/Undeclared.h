// Reads the name out of Clang's complaint that nothing declares it.
#pragma once

#include "matchers/core/ParsedUnit.h"

namespace clang {
class Diagnostic;
} // namespace clang

namespace thcm {

/// If that is what `error` says, of a name that is spelled in the tree: its place, and the fact.
std::optional<std::pair<Location, Undeclared>> undeclaredIn(const ParsedUnit &unit,
                                                            const clang::Diagnostic &error);

} // namespace thcm
