#pragma once

#include "matchers/core/Source.h"

namespace thcm::include {

/// A name whose header its unit does not include. The re-check finds these in the ported code, and
/// each becomes a fact at `use`.
struct Lack {
  static constexpr StringRef Kind = "include/lack";

  Location use;
  std::string name, header;

  void fields(auto &visit) { visit(use, name, header); }
};

} // namespace thcm::include
