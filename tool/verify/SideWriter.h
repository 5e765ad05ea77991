// Writes one side of a harness: a copy of its tree, and how to compile each unit.
#pragma once

#include "tool/verify/Targets.h"

#include "llvm/Support/JSON.h"

namespace thcm::verification {

enum class Side { Legacy, Ported };

/// Appends a row of units.mk to `rows` for each unit.
Error writeSide(const Subject &subject, const Targets &targets, Device device, Side side,
                StringRef folder, llvm::json::Array &rows);

} // namespace thcm::verification
