// What the rules around the tensor rules need to know of them.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::generic {

/// Whether the tensors of `file` become at::Tensor in this run.
inline bool portsTensors(const RuleContext &context, const SourceFile &file) {
  return context.runs("tensor/type", file);
}

} // namespace thcm::generic
