// Writes legacy programs that call every row of the API tables.
#pragma once

#include "matchers/api/Row.h"

namespace thcm::test {

/// The calls that one oracle can make.
struct Suite {
  StringRef name;
  unsigned month;
  bool isOnGpu;
};

/// One generated function.
struct RowCall {
  const api::Row *row;
  api::Device device;
  const Dtype *dtype;

  /// Without the device, so that a GPU can be held to what a CPU gave.
  std::string id() const;
};

llvm::ArrayRef<Suite> allSuites();
std::vector<RowCall> callsOf(const Suite &suite);

/// By path: the tree under `legacy/`, and beside it a source for each unit that lists its cases.
std::map<std::string, std::string> programOf(const Suite &suite);

} // namespace thcm::test
