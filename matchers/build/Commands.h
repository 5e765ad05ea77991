// The commands that a shell script or a Makefile runs.
#pragma once

#include "matchers/build/Script.h"
#include "matchers/build/ShellValues.h"

namespace thcm::build {

struct Command {
  /// From the program's name to its last argument.
  Range range;
  /// With the file's own variables expanded as they were last assigned, and without quotes.
  std::vector<std::string> words;
  /// Each way in which it may be run: under a condition, in a loop, or for a target of make.
  Variants variants;
  /// Where `cd` has led, from the script's folder, as far as that can be told.
  std::string folder;
  /// For each condition that Python cannot test by itself, the edit that makes the script tell it.
  std::map<std::string, Insertion> exports;
};

bool isMakefile(const SourceFile &file);
/// The lines, joined at their backslashes and without their comments.
std::vector<Range> logicalLines(StringRef text);
std::vector<std::string> wordsOf(StringRef command);
std::vector<Command> commandsOf(const SourceFile &file);

} // namespace thcm::build
