// The `tensor` family: TH's tensor structs become at::Tensor, across the whole tree at once.
//
// An at::Tensor is a counted handle, as a `THCudaTensor *` was a counted pointer. So a pointer
// becomes a value, and every holder still sees a resize or a `set_` that another one makes.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::tensor {

/// The bundled header with what ATen has no exact equivalent of.
constexpr StringRef Helpers = "aten_compat/tensor.h";

/// Whether the tensors of `file` become at::Tensor in this run.
inline bool portsTensors(const RuleContext &context, const SourceFile &file) {
  return context.runs("tensor/type", file);
}

Rule hostRule();
Rule ownershipRule();
Rule eraRule();
Rule entryRule();
Rule typeRule();
Rule releaseRule();
Rule callRule();
Rule fieldRule();
Rule nullRule();
Rule applyRule();
Rule utilityRule();

/// These hold code back, so they precede every rule that would edit it.
inline std::vector<Rule> holdingRules() { return {hostRule(), ownershipRule()}; }

// The entry checks read the old types, so they precede the new ones.
inline std::vector<Rule> rules() {
  return {eraRule(),   entryRule(), typeRule(),  releaseRule(), callRule(),
          fieldRule(), nullRule(),  applyRule(), utilityRule()};
}

} // namespace thcm::tensor
