// Versions of PyTorch and CUDA as numbers that can be compared: 100 * major + minor.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VersionTuple.h"

namespace thcm {

/// 113 for "1.13" and for "1.13.1".
inline std::optional<unsigned> versionOf(llvm::StringRef text) {
  llvm::VersionTuple version;
  if (version.tryParse(text) || version.getMajor() > 99 || version.getMinor().value_or(0) > 99)
    return std::nullopt;
  return version.getMajor() * 100 + version.getMinor().value_or(0);
}

inline std::string spelledVersion(unsigned version) {
  return llvm::VersionTuple(version / 100, version % 100).getAsString();
}

} // namespace thcm
