// Moves one operand's part of a tile between its tensor and shared memory, whatever its type.
#pragma once

#include "runs.cuh"

namespace tensoriter::detail {

/// Each mover finds one unit of one run, and goes on from it in equal steps: along the run if runs
/// are few and long, and otherwise from run to run. No step changes a mover's alignment, so that is
/// settled once, and the loop only adds.
class Movers {
public:
  /// A mover's first unit, and how much it has to go.
  struct Course {
    char *global;
    char *shared;
    int left;
  };

  /// A run has up to `units` of `width` bytes, and a step is a multiple of `grain`. Takes the way
  /// that needs fewer movers to fill the block.
  TENSORITER_OUTLINE void share_out(const Runs &runs, int units, int width, int grain) {
    const Runs::Axis &outer = runs.outer();
    const auto count = static_cast<int>(runs.count());
    int team = kMinTeam;
    while (2 * team * count <= kTileThreads)
      team *= 2;
    const int layer = units * (count / outer.side.whole);
    int pace = 1;
    while ((pace * outer.global_stride & (grain - 1)) != 0 || 2 * pace * layer <= kTileThreads)
      pace *= 2;
    pace = pace < outer.side.whole ? pace : outer.side.whole;

    goes_along_ = team * count < pace * layer;
    count_ = goes_along_ ? team * count : pace * layer;
    per_run_ = Divider(goes_along_ ? team : units);
    pace_ = goes_along_ ? team * width : pace;
    global_step_ = goes_along_ ? pace_ : pace * outer.global_stride;
    shared_step_ = goes_along_ ? pace_ : pace * outer.shared_stride;
  }

  int instructions(const Runs &runs) const {
    const int steps = ((goes_along_ ? runs.bytes() : runs.outer().side.whole) + pace_ - 1) / pace_;
    return warps_for(count_) *
           (kMoverInstructions + runs.inner_axes() * kAxisInstructions + steps * kMoveInstructions);
  }

  /// `trim` narrows or widens a run to the bytes that are moved.
  template <class Trim, class Visit>
  TENSORITER_DEVICE void for_each(Thread thread, const Runs &runs, Place origin, uint32_t edges,
                                  int width, const Trim &trim, const Visit &visit) const {
    TENSORITER_NO_UNROLL
    for (uint32_t mover = thread.index; mover < count_; mover += kCooperatingThreads) {
      uint32_t index = mover;
      const int at = static_cast<int>(per_run_.take_remainder(index)) * width;
      Run run = runs.locate(index, origin, edges);
      trim(run);
      const Place first = run.start + at;
      if (at < run.bytes && run.position < run.positions)
        visit(Course{first.global, thread.shared + first.shared,
                     goes_along_ ? run.bytes - at : run.positions - run.position});
    }
  }

  template <class Move>
  TENSORITER_DEVICE void follow(Course course, const Move &move) const {
    TENSORITER_NO_UNROLL
    do {
      move(course.global, course.shared);
      course.global += global_step_;
      course.shared += shared_step_;
      course.left -= pace_;
    } while (course.left > 0);
  }

private:
  bool goes_along_ = false;
  uint32_t count_ = 0;
  Divider per_run_;
  int pace_ = 1;
  int shared_step_ = 0;
  int64_t global_step_ = 0;
};

/// Loads every vector that holds part of a run.
class Loader {
public:
  TENSORITER_OUTLINE void plan(const Iteration &iteration, const Extents &tile, int k,
                               const Runs &runs) {
    begin_ = reinterpret_cast<uintptr_t>(iteration.data[k]);
    end_ = begin_ + iteration.element_size[k];
    uintptr_t tile_low = 0;
    uintptr_t tile_high = iteration.element_size[k];
    for (int d = 0; d < iteration.ndim; ++d) {
      const int64_t stride = iteration.dims[d].strides[k];
      (stride < 0 ? begin_ : end_) += (iteration.dims[d].size - 1) * stride;
      (stride < 0 ? tile_low : tile_high) += (tile.of[d] - 1) * stride;
    }
    first_safe_ = begin_ % kVectorBytes == 0 ? 0 : begin_ + kVectorBytes - tile_low;
    last_safe_ = end_ % kVectorBytes == 0 ? UINTPTR_MAX : end_ - kVectorBytes - tile_high;
    const int lead_in = -runs.start_alignment() & (kVectorBytes - 1);
    movers_.share_out(runs, static_cast<int>(ceil_div(lead_in + runs.bytes(), kVectorBytes)),
                      kVectorBytes, kVectorBytes);
  }

  int instructions(const Runs &runs) const { return movers_.instructions(runs); }

  /// Only starts the loads. finish_loads() waits for them.
  TENSORITER_DEVICE void run(Thread thread, const Runs &runs, Place origin, uint32_t edges) const {
    const auto corner = reinterpret_cast<uintptr_t>(origin.global);
    const bool is_safe = corner >= first_safe_ && corner <= last_safe_;
    const auto widen = [](Run &run) {
      const int lead_in = run.start.shared & (kVectorBytes - 1);
      run.start = run.start + -lead_in;
      run.bytes += lead_in;
    };
    movers_.for_each(thread, runs, origin, edges, kVectorBytes, widen, [&](Movers::Course course) {
      if (is_safe)
        movers_.follow(course, [](char *global, char *shared) { start_load(shared, global); });
      else
        movers_.follow(course, [&](char *global, char *shared) { load_within(shared, global); });
    });
  }

private:
  /// The vectors at a tensor's two ends may reach outside it.
  TENSORITER_DEVICE void load_within(char *shared, const char *global) const {
    const auto address = reinterpret_cast<uintptr_t>(global);
    if (address >= begin_ && address + kVectorBytes <= end_)
      return start_load(shared, global);
    TENSORITER_NO_UNROLL
    for (int i = 0; i < kVectorBytes; ++i)
      if (address + i >= begin_ && address + i < end_)
        shared[i] = global[i];
  }

  // The operand's bytes, and the origins of the tiles that keep a vector's distance from its ends.
  uintptr_t begin_ = 0;
  uintptr_t end_ = 0;
  uintptr_t first_safe_ = 0;
  uintptr_t last_safe_ = 0;
  Movers movers_;
};

/// Stores the runs and no other byte. A long run goes in whole sectors, since the cache must read a
/// sector that one instruction writes only part of, and then its ends. A short run goes in units
/// that leave no ends.
class Storer {
public:
  TENSORITER_OUTLINE void plan(const Runs &runs) {
    grain_ = runs.bytes() >= kMinLongRunBytes ? kSectorBytes : runs.alignment();
    width_ = grain_ < kVectorBytes ? grain_ : kVectorBytes;
    has_ends_ = runs.alignment() < grain_;
    movers_.share_out(runs, (runs.bytes() & -grain_) / width_, width_, grain_);
  }

  int instructions(const Runs &runs) const {
    const int per_warp = kEndsInstructions + runs.inner_axes() * kAxisInstructions;
    return movers_.instructions(runs) + (has_ends_ ? warps_for(runs.count()) * per_warp : 0);
  }

  TENSORITER_DEVICE void run(Thread thread, const Runs &runs, Place origin, uint32_t edges,
                             int element_size) const {
    const auto narrow = [&](Run &run) {
      const int head = -run.start.phase(grain_) & (grain_ - 1);
      run.start = run.start + head;
      run.bytes = (run.bytes - head) & -grain_;
    };
    movers_.for_each(thread, runs, origin, edges, width_, narrow, [&](Movers::Course course) {
      store_units<kVectorBytes>(course, element_size);
    });
    if (!has_ends_)
      return;
    // A pass of their own, or every warp would wait for the few threads that have an end.
    TENSORITER_NO_UNROLL
    for (uint32_t index = thread.index; index < runs.count(); index += kCooperatingThreads) {
      Run run = runs.locate(index, origin, edges);
      if (run.position < run.positions)
        store_ends<1>(thread, run, element_size);
    }
  }

private:
  template <int Width>
  TENSORITER_DEVICE void store_units(Movers::Course course, int element_size) const {
    if constexpr (Width > 1)
      if (Width > element_size && Width > width_)
        return store_units<Width / 2>(course, element_size);
    movers_.follow(course,
                   [](char *global, char *shared) { store(global, load<Bits<Width>>(shared)); });
  }

  /// Climbs through the widths to the first whole sector, and down them after the last.
  template <int Width>
  static TENSORITER_DEVICE void store_ends(Thread thread, Run &rest, int element_size) {
    const auto skip = [&](int bytes) {
      rest.start = rest.start + bytes;
      rest.bytes -= bytes;
    };
    if constexpr (Width == kSectorBytes) {
      skip(rest.bytes & -kSectorBytes);
    } else {
      const auto store_if = [&](bool wanted) {
        if (Width >= element_size && wanted && Width <= rest.bytes) {
          store(rest.start.global, load<Bits<Width>>(thread.shared + rest.start.shared));
          skip(Width);
        }
      };
      store_if(rest.start.phase(2 * Width) >= Width);
      store_ends<2 * Width>(thread, rest, element_size);
      store_if(true);
    }
  }

  int grain_ = 0;
  int width_ = 0;
  bool has_ends_ = false;
  Movers movers_;
};

} // namespace tensoriter::detail
