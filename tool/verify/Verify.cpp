#include "tool/verify/Verify.h"

namespace thcm {

Expected<ExitStatus> verify(const Options &, llvm::raw_ostream &) {
  return fail("this build has no verify command");
}

} // namespace thcm
