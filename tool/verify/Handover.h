// How a harness of any kind, or its verdict, gets to the user.
#pragma once

#include "tool/support/Files.h"
#include "tool/verify/Options.h"

namespace thcm::verification {

/// Has `write` fill a folder that is missing or empty, and on an error leaves it so.
Expected<ExitStatus> emitHarness(StringRef folder, llvm::function_ref<Error()> write);

/// Reports what a run.sh of any kind has left. The folder stays if that names a file in it.
Expected<ExitStatus> passOnVerdict(TemporaryFolder &scratch, int status, const Options &options,
                                   llvm::raw_ostream &report);

} // namespace thcm::verification
