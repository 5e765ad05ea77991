// Iterations over placements that have no memory.
#pragma once

#include "../support.h"
#include "tensoriter/detail/iteration.h"

namespace tensoriter::testing {

alignas(256) inline char base[1]; // only its address is used

inline detail::Layout layout_of(const Placement &placement, int element_size = 1) {
  detail::Layout layout{base + placement.offset * element_size, element_size};
  for (size_t d = placement.sizes.size(); d-- > 0;)
    layout.push(placement.sizes[d], placement.strides[d] * element_size);
  return layout;
}

inline detail::Iteration paired(const Placement &a, const Placement &b, int element_size = 1) {
  const detail::Layout layouts[] = {layout_of(a, element_size), layout_of(b, element_size)};
  detail::Iteration iteration;
  EXPECT_TRUE(iteration.pair(layouts, 2));
  return iteration;
}

} // namespace tensoriter::testing
