// The files that the program carries: the reference THC, the harness and the runtime's headers.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace thcm {

struct Resource {
  llvm::StringRef path;
  /// Followed by a zero byte.
  llvm::StringRef text;
};

/// The files under `folder` of this project, such as "tool/verify/reference", named relative to it.
std::vector<Resource> resourcesUnder(llvm::StringRef folder);

} // namespace thcm
