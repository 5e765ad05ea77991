// The kernels' shapes.
#pragma once

namespace tensoriter::detail {

inline constexpr int kThreads = 256;

/// The widest access that a thread can make.
inline constexpr int kVectorBytes = 16;

/// What a thread loads before it computes.
inline constexpr int kBytesInFlight = 32;
inline constexpr int kMaxUnroll = 4;

/// Elements a thread in the strided kernel.
inline constexpr int kStridedUnroll = 4;

/// Shorter rows, in vectors, are mostly ragged ends.
inline constexpr int kMinRowVectors = 4;

/// A tile's side, in elements.
constexpr int tile_edge(int element_size) {
  return element_size == 1 ? 128 : element_size <= 4 ? 64 : 32;
}

/// Under this extent most of a tile's threads would idle.
inline constexpr int kMinTileExtent = 16;

/// Blocks of a search for each multiprocessor.
inline constexpr int kSearchBlocksPerSm = 8;

/// What a block may use on every architecture without opting in to more.
inline constexpr int kMaxSharedBytes = 48 * 1024;

} // namespace tensoriter::detail
