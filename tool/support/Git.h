// What the tool asks of git.
#pragma once

#include "tool/support/Error.h"

namespace thcm::git {

using Words = std::vector<std::string>;

/// Runs git in `folder`, with its hooks off, and returns what it printed. `index` takes the place
/// of the repository's index file.
Expected<std::string> run(llvm::StringRef folder, const Words &arguments,
                          llvm::StringRef input = "", llvm::StringRef index = "");

/// The top of the innermost work tree around the absolute `path`, which may be a submodule's.
/// Empty if there is none.
std::string workTreeOf(llvm::StringRef path);

/// The files and folders under `folder` that git ignores, relative to it. There are none if it is
/// outside a repository, or is itself ignored.
Words ignored(llvm::StringRef folder);

/// Those of `paths`, relative to `root`, that are modified, staged or untracked.
Expected<Words> uncommitted(llvm::StringRef root, const Words &paths);

/// Splits the output of an option -z.
Words fields(llvm::StringRef output);

} // namespace thcm::git
