// Where code stands in the body of one of the tree's macros.
#pragma once

#include "matchers/core/Source.h"

namespace thcm {

/// Whether `token` is the first of a macro's body.
bool startsMacro(const SourceFile &file, size_t token);
/// Whether `code`, with any parentheses around it, is a macro's whole body.
bool isAllOfMacro(const SourceFile &file, Range code);

/// Whether the word at `token` is a parameter of the macro whose body it stands in.
bool isMacroParameter(const SourceFile &file, size_t token);
/// If `code` is such a parameter, how often the body uses it other than to make a string. Else 0.
size_t usesOfParameter(const SourceFile &file, Range code);

} // namespace thcm
