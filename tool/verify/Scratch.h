#pragma once

#include "tool/support/Error.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

namespace thcm::verification {

/// A temporary folder, removed with this object unless it is kept.
class Scratch {
public:
  static Expected<Scratch> create() {
    llvm::SmallString<128> made, real;
    std::error_code error = llvm::sys::fs::createUniqueDirectory("thc-migrate-verify", made);
    if (!error)
      error = llvm::sys::fs::real_path(made, real);
    if (error)
      return fail("cannot make a temporary folder: " + error.message() + "; set TMPDIR");
    return Scratch(real.str().str());
  }

  Scratch(Scratch &&other) noexcept : folder(std::exchange(other.folder, "")) {}
  ~Scratch() {
    if (!folder.empty())
      std::ignore = llvm::sys::fs::remove_directories(folder);
  }

  const std::string &path() const { return folder; }
  void keep() { folder.clear(); }

private:
  explicit Scratch(std::string folder) : folder(std::move(folder)) {}

  std::string folder;
};

} // namespace thcm::verification
