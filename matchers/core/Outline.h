// The fallback: declarations from raw tokens, for code that no parse reached. Rules ask
// Declarations.h instead, which has Clang's answer wherever there is one.
#pragma once

#include "matchers/core/Declared.h"

namespace thcm {

/// A file's top-level declarations, in order. Namespaces and `extern "C"` blocks are looked into.
/// `parsed` are Clang's, in order, and only the code between them is guessed at.
std::vector<Declared> outlineOf(const SourceFile &file, std::vector<Declared> parsed = {});

/// The declaration that has its name here, at any depth or in a macro's body.
std::optional<Declared> guessDeclaredAt(const Mention &name);

/// The name that starts at a word. A pasted one, as in `scatter_(mul)(...)`, is "scatter_(mul)".
Mention pastedNameAt(const SourceFile &file, size_t token);
/// The name before the parenthesis at `open`, if there is one.
std::optional<Mention> calleeBefore(const SourceFile &file, size_t open);

/// The brace that closes the one at `open`, whichever branch of each `#if` between them is taken.
size_t closingBrace(const SourceFile &file, size_t open);
/// The token that opens the bracket at `close`.
size_t opening(const SourceFile &file, size_t close);

/// The directive that holds `token`, if it is a `#define`.
const Directive *macroAround(const SourceFile &file, size_t token);

} // namespace thcm
