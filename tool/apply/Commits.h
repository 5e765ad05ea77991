// `apply --commit`: the port as a short series of commits.
#pragma once

#include "tool/Port.h"
#include "tool/apply/Journal.h"

namespace thcm {

struct Series {
  /// HEAD, and the last of the new commits on top of it. They are equal if there are none.
  std::string base, tip;
  /// Each commit, as `git log --oneline` shows it.
  std::vector<std::string> titles;
};

/// Stores the commits in the repository. No branch, index or file changes.
Expected<Series> writeCommits(const Port &port);

/// Fails if HEAD has moved since.
Error advanceHead(StringRef root, const Series &series);

/// Whether HEAD has the journal's commit.
bool isCommitted(const Journal &journal);

/// Brings the index up to HEAD for the journal's files. What else is staged stays staged.
Error refreshIndex(const Journal &journal);

} // namespace thcm
