#pragma once

#include "llvm/Support/Error.h"

namespace thcm {

using llvm::Error;
using llvm::Expected;

/// An error for the user: one line that gives the cause and the remedy.
inline Error fail(const llvm::Twine &message) { return llvm::createStringError(message); }

/// With a space for each control character but those `kept`: a tree must not command a terminal.
std::string printable(llvm::StringRef bytes, llvm::StringRef kept = "\t");

/// Prints "thc-migrate: KIND: MESSAGE" on stderr, as one line.
void tell(llvm::StringRef kind, const llvm::Twine &message);

enum ExitStatus {
  Success = 0,
  /// Something is left to port, or a difference was found.
  Attention = 1,
  /// An error, with nothing written.
  Failure = 2,
  /// `verify` could not compare everything.
  Incomplete = 3,
};

} // namespace thcm
