// The variables of the shell and of make, each with a value for every way through the conditions.
#pragma once

#include "matchers/core/Source.h"

#include "llvm/ADT/StringMap.h"

namespace thcm::build {

/// Some text as it reads when the conditions hold, which are Python expressions.
struct Variant {
  Conditions conditions;
  std::string text;
};
/// The one that took the latest assignments comes first.
using Variants = std::vector<Variant>;

/// The variables that the file does not assign come from the environment, and stay as they are
/// spelled. So does ${NAME:-default}.
class ShellValues {
public:
  /// Under `conditions` the variable gets `values`, and otherwise it keeps what it has.
  void assign(StringRef name, const Conditions &conditions, const Variants &given);
  /// A loop's variable. Its conditions start with `LoopMark`, and tell nothing to Python.
  void assignEach(StringRef name, const std::vector<std::string> &items);
  bool has(StringRef name) const { return values.contains(name); }
  /// Replaces $X, ${X}, ${X[@]} and $(X); if `only` is given, for that variable alone.
  Variants expand(const Variant &text, StringRef only = "") const;

  static constexpr StringRef LoopMark = "for ";

private:
  llvm::StringMap<Variants> values;
};

/// The text as it reads where the environment sets none of its ${NAME:-default}.
std::string withDefaults(StringRef text);
/// A Python expression for a word that may use variables of the environment, unless it also uses
/// something that only the shell or make can tell.
std::optional<std::string> pythonFor(StringRef word);
/// A Python string literal.
std::string literal(StringRef text);

} // namespace thcm::build
