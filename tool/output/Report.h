#pragma once

#include "tool/Port.h"

#include "llvm/Support/JSON.h"

namespace thcm {

enum class Format { Text, Json, Sarif, Html };
/// How much a text report says: --quiet, the default, and --verbose.
enum class Detail { Verdict, Brief, Every };

/// The findings as a compiler's diagnostics. Paths start with `prefix`.
void printFindings(const Port &port, StringRef prefix, llvm::raw_ostream &out);
/// The `manual` findings, then a line for each rule that asks for a look, and one for each family.
/// Without the first, the whole report fits a screen if it has at most `otherLines` more.
void printBrief(const Port &port, StringRef prefix, size_t otherLines, llvm::raw_ostream &out);
/// A line for each cause, or for the first few if `isBrief`.
void printUnchecked(ArrayRef<Omission> omitted, llvm::raw_ostream &out, bool isBrief = false);
/// The counts and, unless only that verdict is wanted, what was not checked and the files that
/// change.
void printSummary(const Port &port, Detail detail, llvm::raw_ostream &out);

/// docs/reports.md describes the fields.
llvm::json::Object jsonReport(const Port &port);
/// JSON holds only UTF-8, and the user's names and messages may be in any encoding.
llvm::json::Value jsonText(StringRef bytes);

} // namespace thcm
