// The cost model that chooses between the strided kernel and the tile kernel. A cost is a time for
// each element, given as the bytes that a plain copy moves in that time.
#pragma once

#include "tiling.h"

namespace tensoriter::detail {

/// What memory moves for a box of the iteration, if no other box shares its sectors.
TENSORITER_OUTLINE inline float memory_cost(const Tiling &tiling, const Extents &box) {
  int64_t bytes = 0;
  for (int k = 0; k < tiling.iteration().operands; ++k) {
    const Footprint footprint = tiling.footprint(k, box);
    // A sector that is written only in part is read too.
    const int ways = tiling.writes(k) && footprint.has_gaps ? 2 : 1;
    bytes += footprint.stretches * (ways * footprint.reach + kScatterBytes) - kScatterBytes;
  }
  return static_cast<float>(bytes) / static_cast<float>(tiling.elements(box));
}

/// The strided kernel waits for its index arithmetic, or for a warp's scattered accesses.
TENSORITER_OUTLINE inline float strided_cost(const Tiling &tiling, bool casts) {
  const Iteration &iteration = tiling.iteration();
  Extents warp;
  for (int d = 0, lanes = kWarpThreads; d < iteration.ndim; ++d) {
    warp.of[d] = iteration.dims[d].size < lanes ? static_cast<int>(iteration.dims[d].size) : lanes;
    lanes = (lanes + warp.of[d] - 1) / warp.of[d];
  }
  const int dims = iteration.ndim > kMinChargedDims ? iteration.ndim : kMinChargedDims;
  const float arithmetic = static_cast<float>(iteration.operands + 1) *
                           (kElementCost + kDimensionCost * static_cast<float>(dims));
  const float memory = memory_cost(tiling, warp);
  return (arithmetic > memory ? arithmetic : memory) + (casts ? kCastingCost : 0);
}

/// Whether perfect tiles would beat a kernel of that cost by enough to repay their planning.
TENSORITER_OUTLINE inline bool is_worth_planning(const Tiling &tiling, float cost) {
  const Iteration &iteration = tiling.iteration();
  Extents whole;
  for (int d = 0; d < iteration.ndim; ++d)
    whole.of[d] = static_cast<int>(iteration.dims[d].size);
  float best = kBestTileCost;
  for (int k = 0; k < iteration.operands; ++k)
    if (tiling.writes(k) && tiling.footprint(k, whole).has_gaps)
      best = kBestTileCostWithGaps;
  const float saving = cost - best * memory_cost(tiling, whole);
  return saving * static_cast<float>(iteration.numel()) > kPlanningBytes;
}

/// What a tile's instructions cost. Tiles that are too small to share their set-up lose by it.
inline float tile_cost(int warp_instructions, int64_t elements) {
  return kInstructionCost * static_cast<float>(warp_instructions) * kWarpThreads /
         static_cast<float>(elements);
}

} // namespace tensoriter::detail
