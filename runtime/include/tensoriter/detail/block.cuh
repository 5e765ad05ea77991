// What the threads of a block that works on a tile have in common.
#pragma once

#include "indexer.cuh"
#include "ports.cuh"
#include "tiling.h"

namespace tensoriter::detail {

#ifdef TENSORITER_ON_HOST
/// The host cannot pause a thread at a barrier, so there one thread does all of a block's work.
inline constexpr int kCooperatingThreads = 1;
#else
inline constexpr int kCooperatingThreads = kTileThreads;
#endif

TENSORITER_DEVICE void barrier() {
#if defined(__CUDA_ARCH__) && !defined(TENSORITER_ON_HOST)
  __syncthreads();
#endif
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && !defined(TENSORITER_ON_HOST)

/// Loads a vector through no register, so a thread can have any number of them in flight. The L2
/// cache fetches the whole line for the next tile: that gained 6 to 8% on misaligned transposes.
TENSORITER_DEVICE void start_load(char *shared, const char *global) {
  const auto to = static_cast<uint32_t>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(to), "l"(global)
               : "memory");
}
TENSORITER_DEVICE void finish_loads() { asm volatile("cp.async.wait_all;" ::: "memory"); }

#else

TENSORITER_DEVICE void start_load(char *shared, const char *global) {
  store(shared, load<Bits<kVectorBytes>>(global));
}
TENSORITER_DEVICE void finish_loads() {}

#endif

inline int warps_for(int64_t threads) { return static_cast<int>(ceil_div(threads, kWarpThreads)); }

/// A tile's size along one dimension, where the last tile may be shorter. A tile's `edges` have a
/// bit for each dimension along which it is the last.
struct Side {
  int whole = 1;
  int shortfall = 0;
  uint32_t edge = 0;

  Side() = default;
  Side(const Iteration &iteration, const Extents &tile, int d)
      : whole(tile.of[d]),
        shortfall(whole - 1 - static_cast<int>(iteration.dims[d].size - 1) % whole), edge(1U << d) {
  }

  TENSORITER_DEVICE int length(uint32_t edges) const {
    return whole - ((edges & edge) != 0 ? shortfall : 0);
  }
};

/// Where an element of one operand is in its tensor, and in shared memory.
struct Place {
  char *global;
  int shared;

  TENSORITER_DEVICE Place operator+(int bytes) const { return {global + bytes, shared + bytes}; }
  /// How far it lies past a multiple of `bytes`, a power of two, in the tensor.
  TENSORITER_DEVICE int phase(int bytes) const {
    return static_cast<int>(reinterpret_cast<uintptr_t>(global)) & (bytes - 1);
  }
};

} // namespace tensoriter::detail
