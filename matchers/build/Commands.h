// The commands that a shell script or a Makefile runs.
#pragma once

#include "matchers/core/Source.h"

namespace thcm::build {

struct Command {
  /// From the program's name to its last argument.
  Range range;
  /// With the file's own variables expanded, and without quotes.
  std::vector<std::string> words;
  /// The same, but for what variables only hold under a condition.
  std::vector<std::string> sureWords;
};

bool isMakefile(const SourceFile &file);
/// The lines, joined at their backslashes and without their comments.
std::vector<Range> logicalLines(StringRef text);
std::vector<std::string> wordsOf(StringRef command);
std::vector<Command> commandsOf(const SourceFile &file);

} // namespace thcm::build
