// The top-level declarations of a generic file, and which of them can become templates.
#pragma once

#include "matchers/core/Declarations.h"
#include "matchers/core/Outline.h"
#include "matchers/generic/Files.h"

namespace thcm::generic {

/// Whether `word` is `real`, or one of the other names of a type that a Generate header defines.
inline bool isElementType(StringRef word) {
  return word == "real" || word == "accreal" || word == "scalar_t";
}

struct Declaration : Declared {
  Declaration(const Declared &declared, GenericFile &in, const PastingMacros &macros);

  GenericFile *in;
  /// Its name, as the pieces that are pasted together.
  Name pasted;

  /// Whether it is one function, struct or variable, which `template <typename real>` can precede.
  bool fitsTemplate() const;
  bool isPrototype() const { return kind == Function && !body; }
  /// `typedef struct {...} name;` is C's way to write a struct.
  bool isTypedef() const { return kind == Alias; }
  bool isType() const { return kind == Record || isTypedef(); }
  /// Whether it is a function that other units can call.
  bool isExported() const { return kind == Function && isExternal(); }
  /// The `<` of the template parameters that it already has.
  std::optional<size_t> templateOpen() const;
  /// The brace of a function's or a type's body.
  std::optional<size_t> brace() const;
  /// Those of its file that no `#if` hides it from.
  Dtypes dtypes() const;
};

} // namespace thcm::generic
