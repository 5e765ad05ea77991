// Rewrites a call after a pattern, around arguments that other edits may be changing.
#pragma once

#include "matchers/core/Syntax.h"
#include "matchers/core/Tree.h"

namespace thcm::tensor {

/// Makes `call` read as `pattern`, in which `$2` is `args[2]` and `$2*` is that and all after it.
/// Each argument is still evaluated once, and comments between the arguments are kept.
void rewrite(Finding &finding, const Call &call, ArrayRef<Range> args, StringRef pattern);

/// Whether `.member` can follow the expression with no parentheses around it.
bool takesMember(const SourceFile &file, Range expression);

/// The postfix expression, such as `layers[i]->weight`, that ends or starts with `token`.
Range operandEndingAt(const SourceFile &file, size_t token);
Range operandStartingAt(const SourceFile &file, size_t token);

bool isNull(StringRef expression);

/// Whether the expression that ends at `last` is compared with a constant of 2 or more. ATen's
/// count of dimensions differs from TH's only between 0 and 1, so then it gives the same answer.
bool isComparedWithTwoOrMore(const SourceFile &file, size_t last);

} // namespace thcm::tensor
