// Rewrites one THC function, as one dtype sees it, in ATen's terms.
#pragma once

#include "matchers/cwrap/Operators.h"

namespace thcm::cwrap {

struct Body {
  /// "void neg_impl(const at::Tensor& self, ...)", and the statements inside its braces.
  std::string signature, statements;
  /// The THC functions that it calls, which have to be rewritten too.
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> callees;
  /// Whether it hands work to the runtime.
  bool launches = false;
};

llvm::Expected<Body> rewriteFunction(const Framework &framework, const Operator &op,
                                     const Definition &function, const Dtype &dtype);

/// Whether `name` is part of THC that a translation replaces, and does not take along.
bool isVocabulary(StringRef name);
/// Whether `definition` takes THC's tensors, so that it cannot be copied as it is.
bool isOnTensors(const Definition &definition);
/// Whether `definition` relies on a generic file's `scalar_t`, so that its copy is a template.
bool needsTemplate(const Definition &definition);

} // namespace thcm::cwrap
