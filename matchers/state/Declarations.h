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

/// At the parenthesis that ends a declaration or a call of a function that takes a THCState.
struct StateFunction {
  static constexpr StringRef Kind = "state/function";
  /// With macros expanded.
  std::string name;
  Symbol symbol;
  /// Whether a call with the state left out could mean another function of this name.
  bool hasRival = false;
  /// A constructor or an operator has no name that could change.
  bool hasOwnName = true;
  void fields(auto &visit) { visit(name, symbol, hasRival, hasOwnName); }
};

void observeStates(const ParsedUnit &unit, Facts &facts);

class Uses {
public:
  explicit Uses(const RuleContext &context);

  /// Every use of what `declaration` declares, and what may be one in code that was never parsed.
  std::vector<Location> of(const Declaration &declaration) const;
  /// Those, and the arguments of macros that look like one and that no expansion uses.
  std::vector<Location> all() const;

private:
  const RuleContext &context;
  std::multimap<Location, Location> ofLocals;
  std::multimap<std::string, Location> ofGlobals;
};

/// Whether `value` gets the global state, as `at::globalContext().lazyInitCUDA()` does.
bool getsState(const SourceFile &file, Range value);

/// Removes the THCState parameters that nothing needs, with the arguments for them.
void portParameters(RuleContext &context, const Uses &uses, ArrayRef<Declaration> declarations);

} // namespace thcm::state
