// Exercises one function: finds calls that reach its sites, and then varies them.
#pragma once

#include "Ledger.h"
#include "Worker.h"

namespace harness {

struct Exploration {
  /// The calls whose two outcomes were compared.
  int compared = 0;
  std::vector<Difference> differences;
  /// Why the last call that could not be compared could not.
  std::string obstacle;
};

Exploration explore(int entry, Worker &worker, Ledger &ledger);

} // namespace harness
