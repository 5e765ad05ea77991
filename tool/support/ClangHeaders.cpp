// Apart from Resources.cpp, so that a change to a template does not compile these 5 MB again.
#include "tool/support/ClangHeaders.h"

namespace thcm {

llvm::ArrayRef<Resource> clangHeaders() {
  static constexpr Resource All[] = {
#include "ClangHeaders.inc"
  };
  return All;
}

} // namespace thcm
