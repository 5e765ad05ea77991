// What has been shown about each site so far.
#pragma once

#include "Trial.h"

#include <map>

namespace harness {

struct Difference {
  Case call;
  Trial trial;

  /// One line, with the function, dtype, layout, index and both values.
  std::string describe() const;
};

enum class Standing { Verified, Different, NotExercised };

class Ledger {
public:
  struct Record {
    /// For each dtype, the calls in which the site did work, and which returned and agreed.
    std::map<std::string, int> calls;
    /// The first one of each function.
    std::vector<Difference> differences;
    /// The best explanation so far of why calls did not count, and how good it is.
    std::string obstacle;
    int obstacleRank = 0;
  };

  Ledger() : records(sites().size()) {}

  void add(const Case &call, const Trial &trial);
  /// Nothing can run, for this reason.
  void blockAll(const std::string &reason);

  const Record &of(size_t site) const { return records[site]; }
  Standing standingOf(size_t site) const;
  std::string explain(size_t site) const;

private:
  void note(int site, int rank, const std::string &obstacle);

  std::vector<Record> records;
};

} // namespace harness
