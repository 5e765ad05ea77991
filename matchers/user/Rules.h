// The rules of a user's own files, whose rows have the schemas of the built-in tables.
#pragma once

#include "matchers/core/Rule.h"
#include "matchers/core/Yaml.h"

#include "llvm/Support/Error.h"

namespace thcm::user {

struct PythonRow {
  Yaml fields;
  /// "rules.yaml:12".
  std::string place;
};

/// Every file must be added before the first call of `allRules`. An error starts with its line.
llvm::Error addRules(const SourceFile &file);
/// Fails if a built-in rule has the family, or a name, of one that was added.
llvm::Error checkAgainstBuiltIn();

ArrayRef<Rule> rules();
ArrayRef<PythonRow> pythonRows();

} // namespace thcm::user
