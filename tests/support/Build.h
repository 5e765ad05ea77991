// Runs a ported build script without compiling anything.
#pragma once

#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

namespace thcm::test {

/// A tree after `apply`, in which `python SCRIPT` prints each module's sources and options.
class ShownBuild {
public:
  /// `rules` are as for --rules.
  ShownBuild(const Files &files, const std::string &rules);

  /// What a shell command prints, with any error.
  std::string of(const std::string &command) const;
  std::string text(const std::string &path) const { return tree.read().at(path); }

  Outcome applied;

private:
  Scratch tree, programs;
};

} // namespace thcm::test
