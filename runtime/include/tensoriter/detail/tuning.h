// The kernels' shapes. Times are for 100 Mi elements on an H200.
#pragma once

namespace tensoriter::detail {

/// 128 and 512 were within 2% on contiguous operands.
inline constexpr int kThreads = 256;

/// The widest access that a thread can make.
inline constexpr int kVectorBytes = 16;

/// A thread of the flat kernel loads and stores at least this much. More is slower: a float
/// negation took 206 us at 16 bytes, 214 at 32 and 219 at 64.
inline constexpr int kFlatBytes = 16;

/// Packs a thread. uint8 to float took 143 us with 4, and 147 with 8.
inline constexpr int kMaxUnroll = 4;

/// The row kernel has index arithmetic to hide: a half slice took 111 us at 32 bytes, 116 at 16.
inline constexpr int kRowsBytes = 32;

/// What a thread of a search loads between two looks at the stop flag. 64 and 128 were no faster.
inline constexpr int kSearchBytes = 32;

/// A search's threads for each multiprocessor. Four times as many gain 1% on equal tensors, but
/// take 24 us instead of 16 to stop at an early mismatch.
inline constexpr int kSearchThreadsPerSm = 2048;

/// Elements a thread in the strided kernel.
inline constexpr int kStridedUnroll = 4;

/// Shorter rows, in vectors, are mostly ragged ends.
inline constexpr int kMinRowVectors = 4;

/// A tile's side, in elements. Bytes took 95 us at 128 and 125 at 64; halves 137 at 64 and 159 at
/// 128.
constexpr int tile_edge(int element_size) {
  return element_size == 1 ? 128 : element_size <= 4 ? 64 : 32;
}

/// Halves took 127 us with 128 threads and 137 with 256; floats 242 with 512 and 262 with 256.
constexpr int tile_threads(int element_size) {
  return element_size == 2 ? 128 : element_size == 4 ? 512 : 256;
}

/// Under this extent most of a tile's threads would idle.
inline constexpr int kMinTileExtent = 16;

/// What a block may use on every architecture without opting in to more.
inline constexpr int kMaxSharedBytes = 48 * 1024;

} // namespace tensoriter::detail
