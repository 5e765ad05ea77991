// Draws the operands of one call: scalars, empties, strided views, aliases, nulls and extremes.
#pragma once

#include "Case.h"

#include <optional>

namespace rows {

/// A type of the tables, such as "out tensor" or "host Float storage?".
struct Param {
  Param(const std::string &text, const Case &of);

  std::string noun;
  Kind kind;
  bool isOut = false, isResized = false, isAlike = false, isDense = false, isWritten = false,
       isFinite = false, isNullable = false;
  std::optional<size_t> rank;

  bool isTensor() const { return noun == "tensor" || noun == "mask" || noun == "indices"; }
  bool isStorage() const { return noun == "storage" || noun == "sizes"; }
};

struct Operands {
  std::vector<Param> params;
  Values values;

  struct Storage {
    Kind kind;
    Handle handle;
    size_t size;
  };
  /// All that were made for the call, with the sizes that they had then.
  std::vector<Storage> storages;
};

/// The same case and trial give the same operands on every side.
Operands draw(const Case &subject, int trial);

inline uint64_t hashOf(const std::string &text, uint64_t hash = 0xcbf29ce484222325) {
  for (const char c : text)
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

} // namespace rows
