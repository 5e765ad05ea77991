// The names that a generic file pastes together from its dtype, such as `THNN_(Abs_forward)`.
#pragma once

#include "matchers/core/Dtypes.h"
#include "matchers/core/Rule.h"

namespace thcm::generic {

/// A name where it is spelled.
struct Name {
  size_t first = 0, last = 0;
  /// What is pasted together, with "Real" or "CReal" for the dtype. A plain name has one piece.
  llvm::SmallVector<StringRef, 4> pieces;

  bool isPasted() const { return pieces.size() > 1; }
  /// The same for every spelling of the name.
  std::string key() const;
  /// "THNN_CudaDoubleAbs_forward".
  std::string spelledFor(const Dtype &dtype) const;
  /// Without the dtype and without TH's prefix: "nn_Abs_forward".
  std::string stem() const;
};

/// `#define THNN_(NAME) TH_CONCAT_3(THNN_, CReal, NAME)`.
struct PastingMacro {
  const SourceFile *file;
  const Directive *directive;
  llvm::SmallVector<StringRef, 4> parameters, pieces;
};

class PastingMacros {
public:
  explicit PastingMacros(const RuleContext &context);

  bool contains(StringRef name) const { return byName.contains(name); }
  auto all() const { return llvm::make_second_range(byName); }
  /// The name that starts at a word of a generic file, which is included at `home`.
  Name nameAt(const SourceFile &file, size_t token, const Location &home) const;

private:
  const PastingMacro &visibleAt(ArrayRef<PastingMacro> macros, const SourceFile &file,
                                const Location &home) const;

  const Tree &tree;
  std::map<StringRef, std::vector<PastingMacro>> byName;
  mutable std::map<std::string, Unit> units;
};

/// How much of two paths is the same. Of several things with one name, the nearest is meant.
size_t nearness(StringRef a, StringRef b);

} // namespace thcm::generic
