// How far long work has got, on stderr.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// A terminal has one line that is kept current. A log gets a line every few seconds.
void showProgress(llvm::StringRef activity, size_t done, size_t count);
void hideProgress();

} // namespace thcm
