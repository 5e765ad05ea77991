#pragma once

#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>

namespace thcm::test {

/// Contents by relative path.
using Files = std::map<std::string, std::string>;

/// Every regular file under `folder`, but for git's own.
Files readTree(llvm::StringRef folder);

/// A temporary folder, which goes with this object.
class Scratch {
public:
  explicit Scratch(const Files &files = {});
  Scratch(const Scratch &) = delete;
  ~Scratch();

  std::string path(llvm::StringRef name = "") const;
  void write(const Files &files, llvm::StringRef under = "") const;
  Files read(llvm::StringRef under = "") const { return readTree(path(under)); }

private:
  std::string root;
};

} // namespace thcm::test
