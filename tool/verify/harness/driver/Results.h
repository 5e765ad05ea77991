// The ledger as results.json, from which report_sites.py gives the verdict.
#pragma once

#include "Ledger.h"

#include <ostream>

namespace harness {

void writeResults(std::ostream &out, const Ledger &ledger, const std::string &deviceName);
/// In their place, why nothing ran.
void writeObstacle(std::ostream &out, const std::string &reason);

} // namespace harness
