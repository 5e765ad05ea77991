// What a file declares: Clang's answer where a parse reached the code, and else the fallback's.
#pragma once

#include "matchers/core/Declared.h"
#include "matchers/core/Facts.h"

#include "llvm/ADT/ArrayRef.h"

namespace thcm {

class ParsedUnit;

/// At the start of a file, for each declaration in it that is not a function's own variable.
struct DeclarationFact : Declared {
  static constexpr StringRef Kind = "declaration";
};

void observeDeclarations(const ParsedUnit &unit, Facts &facts);

/// Reads each file once, when it is first asked about.
class DeclarationIndex {
public:
  /// With no facts, every answer is the fallback's.
  explicit DeclarationIndex(const Facts *facts = nullptr) : facts(facts) {}

  /// The top-level ones, in order. Namespaces and `extern "C"` blocks are looked into.
  llvm::ArrayRef<Declared> of(const SourceFile &file) const { return read(file).top; }
  /// The top-level one that holds `token`, or null.
  const Declared *around(const SourceFile &file, size_t token) const;
  /// Every function, with the methods, and those in macros' bodies that Clang saw expanded.
  llvm::ArrayRef<const Declared *> functions(const SourceFile &file) const {
    return read(file).functions;
  }
  /// If `name` is that of a function which is being declared or defined here, that function.
  std::optional<Declared> functionAt(const Mention &name) const;

private:
  struct File {
    std::vector<Declared> top, inMacros;
    /// In the order of their names' places.
    std::vector<const Declared *> functions;
  };
  const File &read(const SourceFile &file) const;

  const Facts *facts;
  mutable std::map<const SourceFile *, File> files;
};

/// Gives the verdict on an edit that rests on `declared`: `exact` only if Clang read that.
Finding &exactIfParsed(Finding &finding, const Declared &declared, const llvm::Twine &what);

} // namespace thcm
