// Who uses whom in the legacy tree, across its units.
#pragma once

#include "tool/frontend/Frontend.h"
#include "tool/verify/Definitions.h"

#include <deque>

namespace thcm::verification {

class CallGraph {
public:
  using Definitions = std::vector<const Definition *>;

  /// Adds the definitions of these units, in the configuration that the harness builds.
  Error parse(const Tree &tree, ArrayRef<const Unit *> units, Frontend &frontend);

  /// The functions that hold the call at `key`.
  Definitions holdersOf(const Location &key) const;
  /// `holder` if the harness can call it, and otherwise its nearest callers that it can.
  Definitions entriesFor(const Definition &holder) const;
  /// Adds the units that define `entry` and all that it may use. False if one is not known.
  bool addUnitsOf(const Definition &entry, std::set<std::string> &units) const;

private:
  /// The definition that `user` means: its own unit's if there are several.
  const Definition *resolve(const Definition &user, StringRef symbol) const;

  std::deque<Definition> all;
  llvm::StringMap<Definitions> bySymbol, usersOf;
  std::map<Location, Definitions> holders;
};

} // namespace thcm::verification
