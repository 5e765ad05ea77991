#pragma once

#include "llvm/ADT/StringRef.h"

namespace thcm {

/// Keeps other runs out of a folder. It leaves no file behind, and ends with the process however
/// that ends. Where a file system has no locks, it holds nothing.
class FolderLock {
public:
  enum Use { Read, Write };

  /// Waits for its turn, and says so on a terminal.
  FolderLock(llvm::StringRef folder, Use use);
  FolderLock(const FolderLock &) = delete;
  ~FolderLock();

private:
  int descriptor;
};

} // namespace thcm
