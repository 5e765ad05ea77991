#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace thcm {

/// "; did you mean 'x'?" for the one of `known` that is most like `word`, if that is close.
inline std::string didYouMean(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known) {
  auto distance = [&](llvm::StringRef one) { return one.edit_distance_insensitive(word); };
  const llvm::StringRef best = *std::ranges::min_element(known, {}, distance);
  const size_t mostSlips = std::min<size_t>((word.size() + 1) / 3, 3);
  return distance(best) <= mostSlips ? "; did you mean '" + best.str() + "'?" : "";
}

} // namespace thcm
