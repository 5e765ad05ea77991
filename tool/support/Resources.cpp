#include "tool/support/Resources.h"

namespace thcm {

std::vector<Resource> resourcesUnder(llvm::StringRef folder) {
  static constexpr Resource All[] = {
#include "Resources.inc"
  };
  std::vector<Resource> found;
  for (Resource resource : All)
    if (resource.path.consume_front(folder) && resource.path.consume_front("/"))
      found.push_back(resource);
  return found;
}

} // namespace thcm
