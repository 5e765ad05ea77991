// Ports a tree that exists only in memory.
#pragma once

#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"
#include "tool/Port.h"

namespace thcm::test {

Tree treeOf(const Files &files);

struct Ported {
  Port port;

  /// The file as the port leaves it.
  std::string text(const std::string &path) const;
  /// A line for each finding: "file:line: status rule: message".
  std::string findings() const;
};

/// `rules` are as for --rules.
Ported portOf(const Files &files, const Words &rules = {}, PortOptions options = {});

} // namespace thcm::test
