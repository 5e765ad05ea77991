// TH's errors take printf formats, and TORCH_CHECK concatenates its arguments.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::error {

/// Edits the format at argument `format` of `call`, and the values after it, to print as before.
void portMessage(const Facts &facts, Finding &finding, const Call &call, size_t format);

/// TORCH_CHECK is an `if`, so it needs braces before an `else`.
void guardAgainstElse(const Tree &tree, Finding &finding, const Call &call);

} // namespace thcm::error
