// The fallback's reader of one declaration. Only Outline.cpp uses it.
#pragma once

#include "matchers/core/Declared.h"

namespace thcm {

/// What a declaration takes from the namespaces and classes around it.
struct Surroundings {
  std::string scope;
  bool isInternal = false, isTemplate = false, isPublic = true;
  /// How many classes it is in.
  int depth = 0;
};

struct Guess {
  Declared declared;
  /// Whether its semicolon or the end of its body was reached.
  bool isComplete = false;
};

/// Reads from `first`, which may be in a macro's body, and takes no token from `end` on.
Guess readDeclaration(const SourceFile &file, size_t first, size_t end, const Surroundings &around);

} // namespace thcm
