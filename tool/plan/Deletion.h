#pragma once

#include "tool/plan/Plan.h"

namespace thcm {

inline FileChange deletionOf(const SourceFile &file) {
  FileChange change =
      changeOf(&file, {{file.path, {0, static_cast<unsigned>(file.text.size())}, ""}});
  change.isDeleted = true;
  return change;
}

} // namespace thcm
