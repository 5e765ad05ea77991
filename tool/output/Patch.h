#pragma once

#include "tool/plan/Plan.h"

#include "llvm/Support/raw_ostream.h"

namespace thcm {

/// A unified diff for `git apply` or `patch -p1`. It has no "diff --git" lines: with them, git
/// would skip every file when the tree is a subfolder of a repository.
void printPatch(const Plan &plan, llvm::raw_ostream &out);

} // namespace thcm
