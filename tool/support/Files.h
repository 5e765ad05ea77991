#pragma once

#include "tool/support/Error.h"

namespace thcm {

/// `folder`/`name`, or just one of them if the other is empty.
std::string joinPath(llvm::StringRef folder, llvm::StringRef name);

Expected<std::string> readFile(llvm::StringRef path);
/// Creates the folders above `path` too.
Error writeFile(llvm::StringRef path, llvm::StringRef bytes);

/// Runs a program with no shell, and returns what it printed if it exits with 0.
Expected<std::string> outputOf(llvm::ArrayRef<llvm::StringRef> command);

} // namespace thcm
