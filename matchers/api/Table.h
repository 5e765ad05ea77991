// The rows of all tables, for the rules, `explain`, the docs and the generated tests.
#pragma once

#include "matchers/api/Row.h"
#include "matchers/core/Yaml.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <deque>

namespace thcm::api {

class Table {
public:
  Table() = default;
  Table(Table &&) noexcept = default;

  /// Fails, with the file and the line, on a bad row or one that claims what another does.
  llvm::Error add(const SourceFile &file, const Yaml *list = nullptr);

  /// In the order of their files.
  const std::deque<Row> &rows() const { return all; }
  /// The rows that replace `symbol`.
  std::vector<const Row *> rowsFor(StringRef symbol, Target target = Target::Aten) const;
  /// The rows that the rule called `rule` carries out.
  std::vector<const Row *> rowsOf(StringRef rule) const;
  /// What to write in the place of a name that no rule ports. It completes "write ...".
  StringRef adviceFor(StringRef name) const;
  /// The same, unless the tables have only what they say of any name or any header.
  std::optional<StringRef> adviceAbout(StringRef name) const;
  /// Those that declare `name`, if it is still there and only needs an include.
  std::vector<std::string> headersOf(StringRef name) const;

private:
  std::deque<Row> all;
  llvm::StringMap<std::vector<const Row *>> bySymbol;
};

/// The tables of matchers/api, which are part of the program.
const Table &table();
/// Adds a user's rows to those.
llvm::Error extendTable(const SourceFile &file, const Yaml &list);

} // namespace thcm::api
