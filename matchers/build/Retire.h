// Takes commands out of a shell script or a Makefile, with all that only served them.
#pragma once

#include "matchers/core/Finding.h"

#include "llvm/ADT/ArrayRef.h"

namespace thcm::build {

/// Adds the edits to `finding`, whose own insertions stay. With the commands go their comments and
/// `echo`s, the `cd`s, blocks and rules of make that they leave empty, and their variables. A
/// script that is left with nothing to do says `instead`, in a comment.
void retire(Finding &finding, const SourceFile &script, llvm::ArrayRef<Range> commands,
            StringRef instead);

} // namespace thcm::build
