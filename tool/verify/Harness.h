// Writes the folder that builds both sides and compares them. See harness/ for its fixed part.
#pragma once

#include "tool/support/Resources.h"
#include "tool/verify/SideWriter.h"

namespace thcm::verification {

struct Harness {
  struct Row {
    Site site;
    /// If the site is a whole operator.
    std::string name;
  };

  /// What the report counts the rows as, and what it says if there is none.
  StringRef unit, ifEmpty;
  std::vector<Row> rows;
  /// The functions, as table.cpp's template takes them.
  llvm::json::Array entries;
  /// Appends a row of units.mk for each unit that it writes.
  std::function<Error(Side, StringRef folder, llvm::json::Array &units)> writeSide;

  Error write(StringRef folder, const Options &options) const;
  /// Writes only enough to report that nothing ran.
  Error writeReporter(StringRef folder, const Options &options) const;
};

Harness pointwiseHarness(const Subject &subject, const Targets &targets, Device device);

/// The files that are the same in every harness, by their paths in it.
std::map<std::string, StringRef> fixedFiles();

} // namespace thcm::verification
