// A pattern of Expression.h, read into its slots.
#pragma once

#include "matchers/core/Precedence.h"

namespace thcm {

struct Pattern {
  struct Slot {
    /// The pattern's text since the slot before.
    std::string before;
    size_t operand;
    Precedence demand;
    /// Whether another part of the pattern may have resized or written a tensor by then.
    bool isLate;
  };

  /// `count` is the number of operands.
  Pattern(StringRef text, size_t count);

  std::vector<Slot> slots;
  /// The text after the last slot.
  std::string tail;
  Precedence precedence;
};

} // namespace thcm
