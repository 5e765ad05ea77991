// What the edits of one file make of its text.
#pragma once

#include "matchers/core/Finding.h"

#include "llvm/ADT/ArrayRef.h"

namespace thcm {

/// In the order in which their texts come out.
std::vector<Edit> inOrder(std::vector<Edit> edits);

/// `edits`, which are in order, with each collage written out as a plain edit.
std::vector<Edit> withoutCollages(StringRef text, llvm::ArrayRef<Edit> edits);

/// The bytes `range` of `text` after `edits`, which are in order and lie in that range.
std::string editedText(StringRef text, Range range, llvm::ArrayRef<Edit> edits);

} // namespace thcm
