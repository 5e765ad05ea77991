#pragma once

#include "tool/plan/Plan.h"

#include "llvm/Support/raw_ostream.h"

namespace thcm {

/// A unified diff for `git apply` or `patch -p1`. It has no "diff --git" lines: with them, git
/// would skip every file when the tree is a subfolder of a repository.
///
/// That form has no renames. A moved file is copied, edited under its new name, so that the edits
/// can be read, and deleted. It cannot delete an empty file either, so no rule may.
void printPatch(const Plan &plan, llvm::raw_ostream &out);

} // namespace thcm
