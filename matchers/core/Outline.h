// A file's top-level declarations, from raw tokens, so that code which does not parse has them too.
#pragma once

#include "matchers/core/Syntax.h"

namespace thcm {

struct Declared {
  const SourceFile *file;
  size_t first, last;
  /// What it declares. A function has one name, as `calleeBefore` gives it.
  std::vector<std::string> names;
  /// For a function: the parenthesis before its parameters, and the brace before its body.
  std::optional<size_t> parameters, body;

  Range range() const { return file->span(first, last); }
  /// All but a function's body.
  Range head() const { return file->span(first, body ? *body - 1 : last); }
  bool headHas(StringRef word) const;
};

/// In order. Namespaces and `extern "C"` blocks are looked into.
std::vector<Declared> outlineOf(const SourceFile &file);

/// Keeps the outline of the last file asked about, for a rule that goes through a tree in order.
class OutlineCursor {
public:
  /// The declaration that holds `token`, or else the next one, or null. It lasts until another file
  /// is asked about.
  const Declared *atOrAfter(const SourceFile &file, size_t token);

private:
  const SourceFile *outlined = nullptr;
  std::vector<Declared> outline;
};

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
