#pragma once

#include "tool/Port.h"

#include "llvm/Support/JSON.h"

namespace thcm {

enum class Format { Text, Json, Sarif, Html };

/// The findings as a compiler's diagnostics. Paths start with `prefix`.
void printFindings(const Port &port, StringRef prefix, bool withExact, llvm::raw_ostream &out);
void printUnchecked(ArrayRef<Omission> omitted, llvm::raw_ostream &out);
/// What was not checked, the counts, and the files that change.
void printSummary(const Port &port, llvm::raw_ostream &out);

/// docs/reports.md describes the fields.
llvm::json::Object jsonReport(const Port &port);
/// JSON holds only UTF-8, and the user's names and messages may be in any encoding.
llvm::json::Value jsonText(StringRef bytes);

} // namespace thcm
