// The names in PyTorch's headers that a macro of the user's would change. A precompiled header is
// read before any such macro, so a parse cannot show that.
#pragma once

#include "llvm/ADT/StringMap.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace thcm {

struct NameUse {
  /// It reaches the parser, and at times with a "(" after it.
  bool isCode = false, isCalled = false;
  /// It is a macro there, and one that PyTorch defines without first asking whether it exists.
  bool isMacro = false, isOverwritten = false;
};

using HeaderNames = llvm::StringMap<NameUse>;

/// Adds to `names` all that the preprocessor reads from now on.
void recordNames(clang::Preprocessor &preprocessor, llvm::StringRef torchRoot, HeaderNames &names);

std::string encodeNames(const HeaderNames &names);
HeaderNames decodeNames(llvm::StringRef text);

} // namespace thcm
