// The ledger as text, as JSON, and as an exit status.
#pragma once

#include "Ledger.h"

#include <ostream>

namespace harness {

class Verdict {
public:
  /// `device` is the name of what the calls ran on, or empty if nothing ran.
  Verdict(const Ledger &ledger, std::string device);

  /// 0 equivalent, 1 different, 3 incomplete.
  int status() const;
  void writeText(std::ostream &out) const;
  void writeJson(std::ostream &out) const;

private:
  const char *word() const;
  int count(Standing standing) const { return counts[static_cast<int>(standing)]; }

  const Ledger &ledger;
  std::string device;
  std::array<int, 3> counts{};
};

} // namespace harness
