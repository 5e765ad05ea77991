// The names of TH's tensor types and of their functions, under the tree's own aliases too.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::tensor {

/// The bundled header with what ATen has no exact equivalent of.
constexpr StringRef Helpers = "aten_compat/tensor.h";

/// What a legacy type guaranteed.
struct Kind {
  bool isCuda = false;
  /// "float", or "real" for a generic type. Empty if an alias has several meanings.
  StringRef element;
  /// A storage is ported to a flat tensor over the same memory.
  bool isStorage = false;

  bool operator==(const Kind &) const = default;
  /// The type that TH summed elements in.
  StringRef accumulator() const;
};

/// For "THCudaIntTensor", "THTensor", "THLongStorage" and their like.
std::optional<Kind> kindOf(StringRef type);
/// "THCudaTensor_resize2d" is "resize2d" on a CUDA float tensor.
std::optional<std::pair<Kind, StringRef>> operationOf(StringRef function);

inline bool isCounting(StringRef operation) { return operation == "free" || operation == "retain"; }

struct Name : Mention {
  Kind kind;
  /// Empty for a type.
  StringRef operation;

  /// A change of type cannot be taken back in one place alone.
  Finding linkedFinding() const {
    return {.file = file->path, .range = range(), .group = TreeWide};
  }
};

/// In order, those in the rule's scope that are neither edited nor held.
std::vector<Name> namesIn(const RuleContext &context);

/// The directives and typedefs that give those names other spellings, or declare them ahead.
std::vector<Mention> aliasDefinitions(const RuleContext &context);

/// Whether `name` is one of those types, one of their functions, or the macro that pastes those.
bool isTensorWord(StringRef name);

} // namespace thcm::tensor
