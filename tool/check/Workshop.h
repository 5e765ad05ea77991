// A copy of a tree in which its own code is run, with nothing downloaded or installed.
#pragma once

#include "tool/check/Steps.h"
#include "tool/support/Files.h"

namespace thcm::check {

struct Outcome {
  enum { Passed, Failed, Unchecked } verdict;
  /// All that the step printed.
  std::string log;
};

class Workshop {
public:
  static Expected<Workshop> open(const Tree &tree, const std::set<std::string> &modules);

  /// The copy's root.
  std::string root() const { return joinPath(folder.path(), "tree"); }
  /// Shares `jobs` among the steps, and tells of each on stderr.
  std::vector<Outcome> run(ArrayRef<Step> steps, unsigned jobs) const;
  /// The absolute paths of the shared libraries that the steps have made in the copy.
  std::vector<std::string> libraries() const;

private:
  explicit Workshop(TemporaryFolder folder) : folder(std::move(folder)) {}
  Outcome runOne(const Step &step, size_t index, unsigned jobs) const;

  TemporaryFolder folder;
  std::vector<std::string> environment;
};

} // namespace thcm::check
