// The reports that show a port's edits: the review page and SARIF.
#pragma once

#include "tool/output/Report.h"

namespace thcm {

struct Review {
  const Port &port;
  /// What the tree is called.
  std::string name;
  /// The JSON report of `verify`, if that ran.
  const llvm::json::Object *verification = nullptr;
  /// False if the plan leads to a port that the user gave, and not to the findings' own.
  bool isOwnPort = true;
  /// Whether this is a quick scan, which has no plan.
  bool isEstimate = false;
};

/// `format` is Html or Sarif.
void printReview(Format format, const Review &review, llvm::raw_ostream &out);
void printHtmlReport(const Review &review, llvm::raw_ostream &out);
void printSarifReport(const Review &review, llvm::raw_ostream &out);

/// The last part of the path that `folder` leads to.
std::string nameOfTree(StringRef folder);

/// For each finding, the plan's edits that it answers for. Every edit goes to just one: an include
/// or a bundled header to the first finding that needs it.
std::vector<std::vector<Edit>> editsByFinding(const Port &port);

/// For each finding, its row in the report of `verify`, or null.
std::vector<const llvm::json::Object *> resultsByFinding(const Review &review);

/// The column of `offset` in UTF-16 code units, which SARIF and JavaScript count in.
unsigned utf16Column(const SourceFile &file, unsigned offset);

} // namespace thcm
