// Runs programs as a user would.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace thcm::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status;
  std::string out, err;
};

std::ostream &operator<<(std::ostream &stream, const Outcome &outcome);

/// Runs `command` in `folder`. It may start with NAME=VALUE words, as in a shell.
Outcome run(const Words &command, const std::string &folder = ".");
/// Runs thc-migrate.
Outcome runTool(const Words &args, const std::string &folder = ".", const Words &environment = {});

} // namespace thcm::test
