// Shares a staged tile's elements among a block's threads.
#pragma once

#include "block.cuh"
#include "elementwise.cuh"

namespace tensoriter::detail {

/// Threads spread over a cross-section of the tile, and each walks along its longest side. So a
/// thread divides once to find its place, and then only adds.
///
/// `pace` threads interleave along the walk, and 2^lane_shift of those are neighbours in a warp.
struct WalkShape {
  int along = 0;
  int lane_shift = 0;
  int pace = 1;
  int walkers = 0;
  int instructions = 0; // an estimate of what warps issue for a whole tile
};

/// How many turns shared memory takes to serve the first warp one element of an operand.
TENSORITER_OUTLINE inline int bank_turns(const Image &image, const Extents &tile, int ndim,
                                         const WalkShape &shape) {
  int offsets[kWarpThreads] = {};
  int lanes = 1;
  const auto repeat = [&](int count, int stride) {
    const int period = lanes;
    for (; lanes < kWarpThreads && lanes < period * count; ++lanes)
      offsets[lanes] = offsets[lanes - period] + stride;
  };
  repeat(1 << shape.lane_shift, image.strides[shape.along]);
  for (int d = 0; d < ndim; ++d)
    repeat(d == shape.along ? 1 : tile.of[d], image.strides[d]);
  repeat(kWarpThreads, image.strides[shape.along] * (1 << shape.lane_shift));

  int words[kWarpThreads] = {};
  uint8_t turns[kWarpThreads] = {};
  int most = 1;
  for (const int offset : offsets) {
    const int word = offset >> 2;
    const int bank = word & (kWarpThreads - 1);
    turns[bank] += turns[bank] == 0 || words[bank] != word;
    words[bank] = word;
    most = turns[bank] > most ? turns[bank] : most;
  }
  return most;
}

/// Tries a few shapes of warp, and keeps the one with the fewest instructions and bank conflicts.
TENSORITER_OUTLINE inline WalkShape choose_walk(const Tiling &tiling, const Extents &tile,
                                                const Image *images) {
  const Iteration &iteration = tiling.iteration();
  WalkShape shape;
  for (int d = 1; d < iteration.ndim; ++d)
    if (tile.of[d] >= tile.of[shape.along])
      shape.along = d;
  const int length = tile.of[shape.along];
  const int section = static_cast<int>(tiling.elements(tile)) / length;
  int least_pace = 1;
  while (4 * section * least_pace < 3 * kTileThreads && least_pace < length)
    least_pace *= 2;

  WalkShape best;
  for (const int lane_shift : {0, 2, 3, 5}) {
    shape.lane_shift = lane_shift;
    shape.pace = least_pace > 1 << lane_shift ? least_pace : 1 << lane_shift;
    shape.walkers = section * shape.pace;
    const auto steps = static_cast<int>(ceil_div(length, shape.pace));
    const int warps = warps_for(shape.walkers);
    const int per_turn = warps * steps * kTurnInstructions;
    shape.instructions =
        per_turn * iteration.operands +
        warps * (kWalkerInstructions + steps % kTileUnroll * kLoneStepInstructions);
    const auto can_win = [&] {
      return best.walkers == 0 || shape.instructions < best.instructions;
    };
    // The lead, which is most often the first operand, is the least likely to have conflicts.
    for (int k = iteration.operands - 1; k >= 0 && can_win(); --k)
      shape.instructions += per_turn * (bank_turns(images[k], tile, iteration.ndim, shape) - 1);
    if (can_win())
      best = shape;
  }
  return best;
}

template <int N>
class Walk {
public:
  Walk() = default;

  TENSORITER_OUTLINE Walk(const Iteration &iteration, const Extents &tile, const Image *images,
                          const WalkShape &shape)
      : walkers_(shape.walkers), lane_shift_(shape.lane_shift), pace_(shape.pace) {
    for (int d = 0; d < iteration.ndim; ++d) {
      if (d != shape.along && tile.of[d] == 1)
        continue;
      Axis &axis = d == shape.along ? along_ : across_[axes_++];
      axis.side = Side(iteration, tile, d);
      axis.divider = Divider(tile.of[d]);
      for (int k = 0; k < N; ++k)
        axis.strides[k] = images[k].strides[d];
    }
    for (int k = 0; k < N; ++k)
      steps_[k] = pace_ * along_.strides[k];
  }

  template <class Op, class... Ports>
  TENSORITER_DEVICE void run(Thread thread, const Place (&origins)[N], uint32_t edges, const Op &op,
                             const Ports &...ports) const {
    constexpr int U = Shape<Ports...>::kWalkUnroll;
    TENSORITER_NO_UNROLL
    for (uint32_t walker = thread.index; walker < walkers_; walker += kCooperatingThreads) {
      char *elements[] = {thread.shared + origins[Ports::kIndex].shared...};
      uint32_t rest = walker >> lane_shift_;
      int left = along_.side.length(edges);
      TENSORITER_NO_UNROLL
      for (int a = 0; a < axes_; ++a) {
        const auto position = static_cast<int>(across_[a].divider.take_remainder(rest));
        left = position < across_[a].side.length(edges) ? left : 0;
        across_[a].advance(elements, position);
      }
      const auto first = static_cast<int>(rest << lane_shift_ | walker % (1U << lane_shift_));
      along_.advance(elements, first);
      TENSORITER_NO_UNROLL
      for (left -= first; left > (U - 1) * pace_; left -= U * pace_)
        take_steps<U>(elements, op, ports...);
      TENSORITER_NO_UNROLL
      for (; left > 0; left -= pace_)
        take_steps<1>(elements, op, ports...);
    }
  }

private:
  struct Axis {
    Side side;
    Divider divider;
    int strides[N] = {};

    TENSORITER_DEVICE void advance(char *(&elements)[N], int count) const {
      TENSORITER_UNROLL
      for (int k = 0; k < N; ++k)
        elements[k] += count * strides[k];
    }
  };

  template <int U, class Op, class... Ports>
  TENSORITER_DEVICE void take_steps(char *(&elements)[N], const Op &op,
                                    const Ports &...ports) const {
    char *addresses[N][U];
    TENSORITER_UNROLL
    for (int i = 0; i < N * U; ++i)
      addresses[i / U][i % U] = elements[i / U] + i % U * steps_[i / U];
    Batches<1, U, Ports...>::run(addresses, U, op, ports...);
    ((elements[Ports::kIndex] += U * steps_[Ports::kIndex]), ...);
  }

  uint32_t walkers_ = 0;
  int lane_shift_ = 0;
  int pace_ = 1;
  int steps_[N] = {};
  int axes_ = 0;
  Axis along_;
  Axis across_[kMaxTiledDims - 1];
};

} // namespace tensoriter::detail
