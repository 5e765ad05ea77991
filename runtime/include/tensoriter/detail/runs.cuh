// Where the runs of one operand's image lie, in its tensor and in shared memory.
#pragma once

#include "block.cuh"

namespace tensoriter::detail {

/// A run is part of the tile if its position on the outer axis is less than `positions`.
struct Run {
  Place start;
  int bytes;
  int position;
  int positions;
};

/// Numbers the runs along their inner axes first, and then along the outer one.
class Runs {
public:
  /// A dimension of the tile that leads from run to run.
  struct Axis {
    int64_t global_stride = 0;
    int shared_stride = 0;
    Side side;
    Divider divider;

    TENSORITER_DEVICE void advance(Place &place, uint32_t count) const {
      place.global += count * global_stride;
      place.shared += static_cast<int>(count) * shared_stride;
    }
  };

  /// The image goes at `offset` in shared memory.
  TENSORITER_OUTLINE void describe(const Tiling &tiling, const Extents &tile, int k,
                                   const Image &image, int offset) {
    const Iteration &iteration = tiling.iteration();
    count_ = image.runs;
    offset_ = offset;
    whole_.bytes = last_.bytes = iteration.element_size[k];
    auto starts = reinterpret_cast<uintptr_t>(iteration.data[k]);
    for (int i = 0; i < tiling.moving_dims(k); ++i) {
      const int d = tiling.moving_dim(k, i);
      const int64_t stride = iteration.dims[d].strides[k];
      const Side side(iteration, tile, d);
      below_ += stride < 0 ? (1 - side.whole) * image.strides[d] : 0;
      if ((image.run_dims >> d & 1) != 0) {
        whole_.extend(side.whole, image.strides[d]);
        last_.extend(side.whole - side.shortfall, image.strides[d]);
        edge_ = side.edge;
        starts |= side.whole == iteration.dims[d].size ? 0 : side.whole * stride;
      } else {
        starts |= stride;
        if (side.whole > 1)
          inner_[inner_axes_++] = {stride, image.strides[d], side, Divider(side.whole)};
      }
    }
    starts |= whole_.start | last_.start | kSectorBytes;
    start_alignment_ = static_cast<int>(starts & (0 - starts));
    choose_outer();
  }

  TENSORITER_BOTH uint32_t count() const { return count_; }
  int bytes() const { return whole_.bytes; }
  int inner_axes() const { return inner_axes_; }
  const Axis &outer() const { return outer_; }

  /// The largest power of two, up to a sector, that divides the address of every run's start.
  int start_alignment() const { return start_alignment_; }
  /// The same, for both ends.
  int alignment() const {
    const int bits = start_alignment_ | whole_.bytes | last_.bytes;
    return bits & -bits;
  }

  /// The place of a tile's first element.
  TENSORITER_DEVICE Place origin(char *global) const {
    const auto phase = (reinterpret_cast<uintptr_t>(global) - below_) % kVectorBytes;
    return {global, offset_ + below_ + static_cast<int>(phase)};
  }

  TENSORITER_DEVICE Run locate(uint32_t index, Place origin, uint32_t edges) const {
    const bool is_last = (edges & edge_) != 0;
    Place place = origin + (is_last ? last_.start : whole_.start);
    int positions = outer_.side.length(edges);
    TENSORITER_NO_UNROLL
    for (int a = 0; a < inner_axes_; ++a) {
      const uint32_t position = inner_[a].divider.take_remainder(index);
      positions = static_cast<int>(position) < inner_[a].side.length(edges) ? positions : 0;
      inner_[a].advance(place, position);
    }
    outer_.advance(place, index);
    return {place, is_last ? last_.bytes : whole_.bytes, static_cast<int>(index), positions};
  }

private:
  /// A run's bytes, counted from its first element.
  struct Span {
    int start = 0;
    int bytes = 0;

    void extend(int count, int stride) {
      const int reach = (count - 1) * stride;
      start += reach < 0 ? reach : 0;
      bytes += reach < 0 ? -reach : reach;
    }
  };

  /// Threads step along the outer axis, so it should be the longest. But runs that share a cache
  /// line belong to neighbouring threads.
  void choose_outer() {
    if (inner_axes_ == 0)
      return;
    int longest = --inner_axes_;
    for (int a = inner_axes_ - 1; a >= 0 && magnitude(inner_[a].global_stride) >= kLineBytes; --a)
      if (inner_[a].side.whole > inner_[longest].side.whole)
        longest = a;
    outer_ = inner_[longest];
    for (int a = longest; a < inner_axes_; ++a)
      inner_[a] = inner_[a + 1];
  }

  uint32_t count_ = 0;
  int offset_ = 0;
  int below_ = 0; // how far negative strides reach under the first element
  int start_alignment_ = 0;
  Span whole_;
  Span last_; // in a tile that has this edge
  uint32_t edge_ = 0;
  int inner_axes_ = 0;
  Axis outer_;
  Axis inner_[kMaxTiledDims];
};

} // namespace tensoriter::detail
