// The commands of a CMake file, as they are spelled.
#pragma once

#include "matchers/core/Source.h"

namespace thcm::build::cmake {

struct Command {
  /// In lower case.
  std::string name;
  Range range;
  /// With their quotes.
  std::vector<Range> args;
};

std::vector<Command> commandsOf(const SourceFile &file);

} // namespace thcm::build::cmake
