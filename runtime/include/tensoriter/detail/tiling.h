// Chooses the box of an iteration that one block works on, and lays it out in shared memory.
#pragma once

#include "iteration.h"
#include "tuning.h"

namespace tensoriter::detail {

/// Bounds the tile kernel's arguments, which every launch copies.
inline constexpr int kMaxTiledDims = 6;

/// A tile's size along each dimension of the iteration.
struct Extents {
  int of[kMaxTiledDims] = {1, 1, 1, 1, 1, 1};
};

/// One operand's part of a tile, as memory sees it: equal stretches, far apart.
struct Footprint {
  int64_t stretches = 1;
  int64_t reach = 0; // of one stretch, in bytes
  bool has_gaps = false;
  bool is_ragged = false; // some stretch starts inside a sector
};

/// The same, as shared memory holds it: runs of bytes, each as it lies in the
/// tensor. Every stride equals the tensor's modulo the vector size, so whole vectors move between
/// the two however the runs are aligned.
struct Image {
  int strides[kMaxTiledDims] = {}; // in bytes, with the signs of the tensor's
  unsigned run_dims = 0;           // a bit for each dimension that lies within a run
  int run_bytes = 0;
  int runs = 1;
  int bytes = 0; // from the first element to the end of the last

  /// With room to start at any alignment.
  int reserved_bytes() const {
    return bytes == 0 ? 0 : (bytes + 2 * kVectorBytes - 2) & -kVectorBytes;
  }
};

/// The ways to tile a simplified iteration of at most kMaxTiledDims dimensions.
class Tiling {
public:
  /// `reads` and `writes` have a bit for each operand.
  TENSORITER_OUTLINE Tiling(const Iteration &iteration, unsigned reads, unsigned writes)
      : iteration_(iteration), reads_(reads), writes_(writes) {
    for (int k = 0; k < iteration.operands; ++k) {
      for (int d = 0; d < iteration.ndim; ++d) {
        if (step(k, d) == 0)
          continue;
        int at = moving_[k]++;
        for (; at > 0 && step(k, order_[k][at - 1]) > step(k, d); --at)
          order_[k][at] = order_[k][at - 1];
        order_[k][at] = d;
      }
    }
  }

  const Iteration &iteration() const { return iteration_; }
  bool reads(int k) const { return (reads_ >> k & 1) != 0; }
  bool writes(int k) const { return (writes_ >> k & 1) != 0; }

  /// How many dimensions an operand is not broadcast along, and the i-th of them in its own order.
  int moving_dims(int k) const { return moving_[k]; }
  int moving_dim(int k, int i) const { return order_[k][i]; }

  /// Grows a tile from one element, each time along the dimension that saves memory the most work.
  TENSORITER_OUTLINE Extents choose() const {
    const int64_t share = iteration_.numel() / kMinTiles;
    const int64_t limit = share < kMaxTileElements ? share : kMaxTileElements;
    Extents tile;
    unsigned growing = 0;
    for (int d = 0; d < iteration_.ndim; ++d)
      growing |= iteration_.dims[d].size > 1 ? 1U << d : 0;
    while (growing != 0) {
      const int d = best_to_grow(tile, growing);
      const int64_t size = iteration_.dims[d].size;
      const int extent = tile.of[d];
      // Powers of two keep the tiles as well aligned as the tensors.
      tile.of[d] = size <= int64_t{3} * extent ? static_cast<int>(size) : 2 * extent;
      if (!fits(tile, limit))
        tile.of[d] = extent;
      if (tile.of[d] == extent || tile.of[d] == size)
        growing &= ~(1U << d);
    }
    return tile;
  }

  int64_t elements(const Extents &tile) const {
    int64_t count = 1;
    for (int d = 0; d < iteration_.ndim; ++d)
      count *= tile.of[d];
    return count;
  }

  Footprint footprint(int k, const Extents &tile) const {
    Footprint footprint;
    footprint.reach = iteration_.element_size[k];
    auto starts = reinterpret_cast<uintptr_t>(iteration_.data[k]);
    for (int i = 0; i < moving_[k]; ++i) {
      const int d = order_[k][i];
      if (step(k, d) <= footprint.reach + kMaxGapBytes) {
        footprint.has_gaps |= tile.of[d] > 1 && step(k, d) > footprint.reach;
        footprint.reach += (tile.of[d] - 1) * step(k, d);
      } else {
        footprint.stretches *= tile.of[d];
        starts |= step(k, d);
      }
    }
    footprint.is_ragged = starts % kSectorBytes != 0;
    return footprint;
  }

  Image image(int k, const Extents &tile) const {
    Image image;
    image.run_bytes = image.bytes = iteration_.element_size[k];
    bool run_goes_on = true;
    for (int i = 0; i < moving_[k]; ++i) {
      const int d = order_[k][i];
      if (tile.of[d] == 1)
        continue;
      const bool in_run = run_goes_on && continues_run(k, d, image);
      const int stride = in_run ? static_cast<int>(step(k, d)) : pitch(k, d, image.bytes);
      image.strides[d] = iteration_.dims[d].strides[k] < 0 ? -stride : stride;
      image.bytes += (tile.of[d] - 1) * stride;
      if (in_run) {
        image.run_dims |= 1U << d;
        image.run_bytes = image.bytes;
      } else {
        image.runs *= tile.of[d];
      }
      run_goes_on = in_run && tile.of[d] == iteration_.dims[d].size;
    }
    return image;
  }

  TENSORITER_OUTLINE int shared_bytes(const Extents &tile) const {
    int bytes = 0;
    for (int k = 0; k < iteration_.operands; ++k)
      bytes += image(k, tile).reserved_bytes();
    return bytes;
  }

  /// Whether tiles that are neighbours along `d` are neighbours in some operand's memory too.
  TENSORITER_OUTLINE bool joins_tiles(int d, const Extents &tile) const {
    for (int k = 0; k < iteration_.operands; ++k)
      if (const int cut = first_cut(k, tile); cut < moving_[k] && order_[k][cut] == d)
        return true;
    return false;
  }

private:
  int64_t step(int k, int d) const { return magnitude(iteration_.dims[d].strides[k]); }

  /// Where in its order an operand has the first dimension that the tile does not span.
  int first_cut(int k, const Extents &tile) const {
    int i = 0;
    while (i < moving_[k] && tile.of[order_[k][i]] == iteration_.dims[order_[k][i]].size)
      ++i;
    return i;
  }

  /// An operand breaks into pieces at its first cut. Growth there spreads the charge for each piece
  /// over more elements. Growth along a broadcast spreads the loads themselves.
  int best_to_grow(const Extents &tile, unsigned growing) const {
    int64_t savings[kMaxTiledDims] = {};
    for (int k = 0; k < iteration_.operands; ++k) {
      const Footprint own = footprint(k, tile);
      const int written = own.is_ragged ? kRaggedStretchBytes : kWrittenStretchBytes;
      const int charge = writes(k) ? written : kReadStretchBytes;
      const int cut = first_cut(k, tile);
      if (cut < moving_[k] && step(k, order_[k][cut]) <= own.reach + kMaxGapBytes) {
        int64_t pieces = 1;
        for (int i = cut + 1; i < moving_[k]; ++i)
          pieces *= tile.of[order_[k][i]];
        savings[order_[k][cut]] += pieces * charge;
      }
      for (int d = 0; moving_[k] < iteration_.ndim && d < iteration_.ndim; ++d)
        if (step(k, d) == 0)
          savings[d] += own.stretches * (own.reach + charge);
    }
    int best = -1;
    for (int d = 0; d < iteration_.ndim; ++d)
      if ((growing >> d & 1) != 0 && (best < 0 || savings[d] > savings[best]))
        best = d;
    return best;
  }

  bool fits(const Extents &tile, int64_t limit) const {
    // No gaps and pitches give an element more than this, so a small tile needs no closer look.
    constexpr int kMostBytes = 8 * kVectorBytes;
    const int64_t count = elements(tile);
    return count <= limit && (count * iteration_.operands * kMostBytes <= kTileBytes ||
                              shared_bytes(tile) <= kTileBytes);
  }

  bool continues_run(int k, int d, const Image &image) const {
    // Threads follow the iteration's order. Where the operand's differs, a round stride would put
    // them all on one bank, and only a new run can have another.
    if (step(k, d) % kBankClashBytes == 0 && image.run_dims >> d != 0)
      return false;
    return writes(k) ? step(k, d) == image.bytes : step(k, d) <= image.bytes + kMaxGapBytes;
  }

  /// A load fills whole vectors, so two runs must not share one. An odd count spreads the banks.
  int pitch(int k, int d, int inner_bytes) const {
    const int least = inner_bytes + (reads(k) ? kVectorBytes - 1 : 0);
    const int bytes = least + static_cast<int>((step(k, d) - least) & (kVectorBytes - 1));
    return bytes % (2 * kVectorBytes) == 0 ? bytes + kVectorBytes : bytes;
  }

  const Iteration &iteration_;
  unsigned reads_;
  unsigned writes_;
  int moving_[kMaxOperands] = {};
  int order_[kMaxOperands][kMaxTiledDims] = {};
};

} // namespace tensoriter::detail
