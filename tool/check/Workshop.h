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
  /// The copy is made at `out`, or else in a temporary folder.
  static Expected<Workshop> open(const Tree &tree, const std::set<std::string> &modules,
                                 StringRef out);

  /// The copy's root.
  const std::string &root() const { return copy; }
  /// Shares `jobs` among the steps, and tells of each on stderr.
  std::vector<Outcome> run(ArrayRef<Step> steps, unsigned jobs) const;
  /// The absolute paths of the shared libraries that the steps have made in the copy.
  std::vector<std::string> libraries() const;

private:
  explicit Workshop(TemporaryFolder folder) : folder(std::move(folder)) {}
  Outcome runOne(const Step &step, unsigned jobs) const;

  TemporaryFolder folder;
  std::string copy;
  std::vector<std::string> environment;
};

} // namespace thcm::check
