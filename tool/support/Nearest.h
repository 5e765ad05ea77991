#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace thcm {

/// The one of `known` that is most like `word`, for "did you mean".
inline llvm::StringRef nearest(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known) {
  return *llvm::min_element(known, [&](llvm::StringRef a, llvm::StringRef b) {
    return a.edit_distance(word) < b.edit_distance(word);
  });
}

} // namespace thcm
