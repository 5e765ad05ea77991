// The top-level declarations of a generic file, from its raw tokens.
#pragma once

#include "matchers/core/Outline.h"
#include "matchers/generic/Files.h"

namespace thcm::generic {

/// Whether `word` is `real`, or one of the other names of a type that a Generate header defines.
inline bool isElementType(StringRef word) {
  return word == "real" || word == "accreal" || word == "scalar_t";
}

struct Declaration {
  enum Kind { Function, Type, Variable, Unreadable } kind = Unreadable;
  GenericFile *in;
  size_t first, last;
  /// One that was not found has no pieces, and stands at `first`.
  Name name;
  /// The `<` of the template parameters that it already has.
  std::optional<size_t> templateOpen;
  /// A function's parameters are between these.
  size_t open = 0, close = 0;
  /// The brace of a function's or a type's body.
  std::optional<size_t> body;

  const SourceFile &file() const { return *in->file; }
  bool isPrototype() const { return kind == Function && !body; }
  bool isTypedef() const { return file().spelling(first) == "typedef"; }
  /// Whether `word` stands before the name.
  bool isMarked(StringRef word) const;
  /// Whether other units can call it.
  bool isExternal() const;
  /// Those of its file that no `#if` hides it from.
  Dtypes dtypes() const;
};

std::vector<Declaration> declarationsOf(GenericFile &generic, const PastingMacros &macros);

/// The first token of the top-level declaration whose head holds `token`.
size_t declarationStart(const SourceFile &file, size_t token);

} // namespace thcm::generic
