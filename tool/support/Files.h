#pragma once

#include "tool/support/Error.h"

namespace thcm {

/// `folder`/`name`, or just one of them if the other is empty.
std::string joinPath(llvm::StringRef folder, llvm::StringRef name);

Expected<std::string> readFile(llvm::StringRef path);
/// Creates the folders above `path` too.
Error writeFile(llvm::StringRef path, llvm::StringRef bytes);
/// Makes a file that must be new, with the mode and the owner of the file at `model` if that is
/// given, and waits until it is on the disk.
Error createFile(llvm::StringRef path, llvm::StringRef bytes, llvm::StringRef model = "");

/// A folder that is removed with this object, unless it is kept.
class TemporaryFolder {
public:
  static Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder &&other) noexcept : folder(std::exchange(other.folder, "")) {}
  ~TemporaryFolder();

  /// It has no links in it.
  const std::string &path() const { return folder; }
  void keep() { folder.clear(); }

private:
  explicit TemporaryFolder(std::string folder) : folder(std::move(folder)) {}

  std::string folder;
};

/// Runs a program with no shell, and returns what it printed if it exits with 0. The error holds
/// its last words. With `seconds`, it is killed after that long.
Expected<std::string> outputOf(llvm::ArrayRef<llvm::StringRef> command, llvm::StringRef input = "",
                               unsigned seconds = 0);

} // namespace thcm
