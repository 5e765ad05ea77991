// Names a place in a finding's message.
#pragma once

#include "matchers/core/Tree.h"

namespace thcm {

/// "file:line".
inline std::string placeOf(const SourceFile &file, unsigned offset) {
  return file.path + ":" + std::to_string(file.position(offset).line);
}

inline std::string placeOf(const Tree &tree, const Location &where) {
  return placeOf(tree.file(where.file), where.offset);
}

} // namespace thcm
