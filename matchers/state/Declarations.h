// Reads the declarations of THCState pointers, and finds their uses.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::state {

/// `[extern] THCState *name [= value]`, as a variable or a parameter.
struct Declaration {
  Mention type;
  /// Its first and last tokens, without the `;` or `,`.
  size_t first, last;
  /// A parameter may have none.
  std::optional<size_t> name;
  /// For a parameter, the parenthesis that opens its list.
  std::optional<size_t> list;

  const SourceFile &file() const { return *type.file; }
};

std::optional<Declaration> declarationAt(const Mention &type);

/// At the name of a THCState variable or parameter. A field has none.
struct StateVariable {
  static constexpr StringRef Kind = "state/variable";
  bool isGlobal;
  void fields(auto &visit) { visit(isGlobal); }
};

void observeStates(const ParsedUnit &unit, Facts &facts);

/// Every use of what `declaration` declares, and what may be one in code that was never parsed.
std::vector<Location> usesOf(const RuleContext &context, const Declaration &declaration);

/// Whether `value` gets the global state, as `at::globalContext().lazyInitCUDA()` does.
bool getsState(const SourceFile &file, Range value);

/// Removes the THCState parameters that nothing needs, with the arguments for them.
void portParameters(RuleContext &context, ArrayRef<Declaration> declarations);

} // namespace thcm::state
