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

  /// Of one function.
  struct Tally {
    int compared = 0;
    bool differs = false;
    /// Whether a call worked on elements, returned and agreed.
    bool worked = false;
  };

  Ledger() : records(sites().size()), tallies(entries().size()) {}

  void add(const Case &call, const Trial &trial);

  const std::vector<Tally> &functions() const { return tallies; }
  const Record &of(size_t site) const { return records[site]; }
  Standing standingOf(size_t site) const;
  /// Whether it is not exercised because calls could not be compared, and not for want of any.
  bool isBlocked(size_t site) const;
  std::string explain(size_t site) const;

private:
  void note(int site, int rank, const std::string &obstacle);
  /// Of an operator, a native function that no call got through.
  const Entry *idleFunction(size_t site) const;

  std::vector<Record> records;
  std::vector<Tally> tallies;
};

} // namespace harness
