// The files as Clang sees them: the disk, under the tree as a value and the reference THC.
#pragma once

#include "tool/frontend/Parse.h"

namespace thcm {

/// Where the contents of tool/verify/reference appear.
constexpr StringRef ReferenceRoot = "/thc-migrate/reference";
/// Where Clang's own headers appear.
constexpr StringRef ClangRoot = "/thc-migrate/clang";

FileSystem referenceOverlay();

/// In the files of `unit`, each `#if` that makes one of the `forced` tests has the forced outcome.
/// No byte moves, so that locations hold in every configuration.
FileSystem treeOverlay(const Tree &tree, const Unit &unit, const Conditions &forced);

} // namespace thcm
