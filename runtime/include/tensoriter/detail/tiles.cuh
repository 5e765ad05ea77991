// The kernel for large tensors of any layout.
#pragma once

#include "staging.cuh"
#include "walk.cuh"

namespace tensoriter::detail {

/// A block loads a box of the iteration into shared memory, runs the functor there, and stores the
/// result. Each operand moves in whole vectors and in its own memory order, so the layouts meet
/// only in shared memory, where single elements are cheap.
template <int N>
class Tiles {
public:
  static constexpr int kBlockThreads = kCooperatingThreads;

  /// The tile must fit in kMaxSharedBytes.
  TENSORITER_OUTLINE Tiles(const Tiling &tiling, const Extents &tile) {
    const Iteration &iteration = tiling.iteration();
    Image images[N];
    for (int k = 0; k < N; ++k) {
      images[k] = tiling.image(k, tile);
      data_[k] = iteration.data[k];
      if (iteration.element_size[k] != 0) // a constant has no memory
        plan_staging(tiling, tile, k, images[k]);
    }
    const WalkShape shape = choose_walk(tiling, tile, images);
    walk_ = Walk<N>(iteration, tile, images, shape);
    instructions_ += shape.instructions + kTileInstructions;
    order_blocks(tiling, tile);
  }

  uint32_t blocks() const { return blocks_; }
  int shared_bytes() const { return shared_bytes_; }
  /// An estimate of the instructions that warps issue for a whole tile.
  int instructions() const { return instructions_; }

  template <class Op, class... Ports>
  TENSORITER_DEVICE void run(Thread thread, const Op &op, const Ports &...ports) const {
    char *corners[] = {data_[Ports::kIndex]...};
    uint32_t edges = 0;
    uint32_t block = thread.block;
    TENSORITER_NO_UNROLL
    for (int a = 0; a < axes_; ++a) {
      const uint32_t position = grid_[a].tiles.take_remainder(block);
      edges |= position + 1 == grid_[a].tiles.divisor ? grid_[a].edge : 0;
      ((corners[Ports::kIndex] += position * grid_[a].strides[Ports::kIndex]), ...);
    }
    const Place origins[] = {runs_[Ports::kIndex].origin(corners[Ports::kIndex])...};

    (load_tile<Ports>(thread, origins[Ports::kIndex], edges), ...);
    finish_loads();
    barrier();
    walk_.run(thread, origins, edges, op, ports...);
    if constexpr (Shape<Ports...>::kWrites != 0)
      barrier();
    (store_tile(thread, origins[Ports::kIndex], edges, ports), ...);
  }

private:
  /// A dimension with more than one tile.
  struct Axis {
    Divider tiles;
    uint32_t edge = 0;
    int64_t strides[N] = {};
  };

  void plan_staging(const Tiling &tiling, const Extents &tile, int k, const Image &image) {
    runs_[k].describe(tiling, tile, k, image, shared_bytes_);
    shared_bytes_ += image.reserved_bytes();
    if (tiling.reads(k)) {
      loaders_[k].plan(tiling.iteration(), tile, k, runs_[k]);
      instructions_ += loaders_[k].instructions(runs_[k]);
    }
    if (tiling.writes(k)) {
      storers_[k].plan(runs_[k]);
      instructions_ += storers_[k].instructions(runs_[k]);
    }
  }

  template <class Port>
  TENSORITER_DEVICE void load_tile(Thread thread, Place origin, uint32_t edges) const {
    if constexpr (Port::kReads)
      loaders_[Port::kIndex].run(thread, runs_[Port::kIndex], origin, edges);
  }

  template <class Port>
  TENSORITER_DEVICE void store_tile(Thread thread, Place origin, uint32_t edges,
                                    const Port &port) const {
    if constexpr (Port::kWrites)
      storers_[Port::kIndex].run(thread, runs_[Port::kIndex], origin, edges, port.element_size());
  }

  /// Neighbours in memory should run at about the same time, so that the L2 cache joins their
  /// accesses. The dimensions that lead to them go first, and the one with the fewest tiles leads.
  void order_blocks(const Tiling &tiling, const Extents &tile) {
    const Iteration &iteration = tiling.iteration();
    uint32_t ranks[kMaxTiledDims] = {};
    for (int d = 0; d < iteration.ndim; ++d) {
      const uint32_t tiles = ceil_div(iteration.dims[d].size, tile.of[d]);
      if (tiles == 1)
        continue;
      const uint32_t rank = tiling.joins_tiles(d, tile) ? tiles : UINT32_MAX;
      int at = axes_++;
      for (; at > 0 && ranks[at - 1] > rank; --at) {
        ranks[at] = ranks[at - 1];
        grid_[at] = grid_[at - 1];
      }
      ranks[at] = rank;
      grid_[at] = {Divider(tiles), 1U << d};
      for (int k = 0; k < N; ++k)
        grid_[at].strides[k] = tile.of[d] * iteration.dims[d].strides[k];
      blocks_ *= tiles;
    }
  }

  uint32_t blocks_ = 1;
  int shared_bytes_ = 0;
  int instructions_ = 0;
  int axes_ = 0;
  char *data_[N] = {};
  Axis grid_[kMaxTiledDims];
  Runs runs_[N];
  Loader loaders_[N];
  Storer storers_[N];
  Walk<N> walk_;
};

} // namespace tensoriter::detail
