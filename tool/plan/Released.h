#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// Whether two texts differ in white space at most, as a formatter or a checkout may leave them.
bool isSameCode(llvm::StringRef a, llvm::StringRef b);

/// Whether `text` is a bundled header as an earlier release copied it into a tree.
bool isReleasedHeader(llvm::StringRef text);

/// A part of a header, with a last line by which any later release knows that it is unedited.
std::string sealed(llvm::StringRef text);
llvm::StringRef unsealed(llvm::StringRef text);

} // namespace thcm
