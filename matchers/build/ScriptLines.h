// A shell script or a Makefile while `retire` takes lines out of it.
#pragma once

#include "matchers/core/Finding.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::build {

struct ScriptLine {
  /// With its comment and its line ending, and without.
  Range whole;
  StringRef code;
  bool isComment = false, isRecipe = false, isGone = false;
  /// How many of the shell's blocks it stands in.
  int depth = 0;
  /// Whether it must stay for what is inserted into it.
  bool isPinned = false;

  bool isBlank() const { return code.empty() && !isComment; }
  StringRef program() const { return code.ltrim("@- ").take_until(llvm::isSpace).rtrim(';'); }
  bool opens() const;
};

struct ScriptLines {
  using Line = ScriptLine;

  /// The lines that `edits` touch are pinned.
  ScriptLines(const SourceFile &file, llvm::ArrayRef<Edit> edits);

  /// The name and the value, if the line only assigns a variable that no other program sees.
  std::optional<std::pair<StringRef, StringRef>> assignmentIn(const Line &line) const;
  /// A comment goes with the last of the lines that it stands above.
  void removeWithHeading(size_t first, size_t end);
  void keepAsNothing(Line &line);

  const SourceFile &file;
  const bool isMake;
  std::vector<Line> lines;
  /// In the lines that stay.
  std::vector<std::pair<Range, std::string>> replaced;
};

/// Removes the rules of make that made nothing but what is gone.
void removeEmptiedRules(ScriptLines &script);
/// Gives a command to each branch of a shell script that stays, and has lost all of its own.
void fillBranches(ScriptLines &script);
/// Joins `cd src` and `cd ..` around a command that went.
void joinFolders(ScriptLines &script);

} // namespace thcm::build
