// The kernels' shapes and the cost model's constants. Times are for 100 Mi elements on an H200.
// Shares are of a copy's bandwidth on an H100, over the sweep's large cases for the seeds 1 to 3.
#pragma once

namespace tensoriter::detail {

inline constexpr int kWarpThreads = 32;
inline constexpr int kSectorBytes = 32;
inline constexpr int kLineBytes = 128;

/// What a block may use on every architecture without opting in to more.
inline constexpr int kMaxSharedBytes = 48 * 1024;

/// 128 and 512 were within 2% on contiguous operands.
inline constexpr int kThreads = 256;

/// The widest access that a thread can make.
inline constexpr int kVectorBytes = 16;

/// A thread of the flat kernel loads and stores at least this much. More is slower: a float
/// negation took 206 us at 16 bytes, 214 at 32 and 219 at 64.
inline constexpr int kFlatBytes = 16;

/// Packs a thread. uint8 to float took 143 us with 4, and 147 with 8.
inline constexpr int kMaxUnroll = 4;

/// A cast port switches on the dtype once a batch. A half plus a number took 112 us with 2 packs of
/// 4, 131 with 4 of 2, and 120 with 4 of 4.
inline constexpr int kCastVector = 4;
inline constexpr int kCastUnroll = 2;

/// What a thread of a search loads between two looks at the stop flag. 64 and 128 were no faster.
inline constexpr int kSearchBytes = 32;

/// A search's threads for each multiprocessor. Four times as many gain 1% on equal tensors, but
/// take 24 us instead of 16 to stop at an early mismatch.
inline constexpr int kSearchThreadsPerSm = 2048;

/// Elements a thread in the strided kernel.
inline constexpr int kStridedUnroll = 4;

// A tile's size.

/// 128 threads were within 1.5% on permuted inputs, but leave fewer warps to hide a slow functor.
inline constexpr int kTileThreads = 256;

/// Every thread pays to find its place in a tile. Permuted inputs reached 92% with this much shared
/// memory, 91% with 36 KiB, 88% with 28 and 82% with 22.
inline constexpr int kTileBytes = 47 * 1024;

/// Smaller tensors get smaller tiles, so that no multiprocessor idles. 2 to 4 million elements took
/// 9.8 us with this many, 10.1 with 512 and 11.3 with 1024.
inline constexpr int kMinTiles = 256;

/// Elements a thread between two dtype switches. 4 lost up to 1%.
inline constexpr int kTileUnroll = 8;

/// Only broadcast operands leave room for more.
inline constexpr int kMaxTileElements = 32768;

// A tile's shape.

/// Memory fetches a gap of up to a sector anyway, so a load takes it along.
inline constexpr int kMaxGapBytes = kSectorBytes;

/// What a separate stretch of memory costs besides its bytes. Permuted inputs lost 1% at 160 for
/// either.
inline constexpr int kReadStretchBytes = 64;
inline constexpr int kWrittenStretchBytes = 96;

/// The same for a stretch that writes only part of a sector. 160 and 320 were level, and 640 lost
/// 1%. A float transpose of 10007 x 10009 reached 73% with no such charge, and 82% with it.
inline constexpr int kRaggedStretchBytes = 256;

/// A stride that is a multiple of this puts a warp on two banks of shared memory, or one.
inline constexpr int kBankClashBytes = 64;

/// The fewest threads that share a run lengthwise. 32 was no faster.
inline constexpr int kMinTeam = 16;

/// Shorter runs are mostly ends: padded output rows of 100 bytes reached 51% when they were stored
/// in elements, and 37% in sectors and ends.
inline constexpr int kMinLongRunBytes = 128;

// A warp's instructions in the tile kernel, counted in its code for sm_90.

inline constexpr int kTileInstructions = 1500;   // for all warps to find the tile
inline constexpr int kMoverInstructions = 60;    // to find a run
inline constexpr int kAxisInstructions = 25;     // and for each axis past the first
inline constexpr int kMoveInstructions = 10;     // to move a unit of it
inline constexpr int kEndsInstructions = 100;    // to store its ends
inline constexpr int kWalkerInstructions = 50;   // to find an element
inline constexpr int kLoneStepInstructions = 10; // more for one outside a batch

/// For each turn that an element takes in shared memory. 8 chose worse walks, by 0.7%.
inline constexpr int kTurnInstructions = 3;

// The choice of a kernel. cost.h defines a cost.

/// Tiles add 1.5 us to a call that is bound by the host. They lost 1.3 us on 0.5 to 1 million
/// elements, were level on 1 to 2 million, and won 3 us on 2 to 4 million.
inline constexpr int kMinTiledElements = 1 << 20;

/// What a copy moves while a call is planned, with a margin.
inline constexpr float kPlanningBytes = 6e6F;

/// The strided kernel's arithmetic, for the index and for each operand: once, and for each
/// dimension. These fit the median times of 2 or 3 operands in 2 to 4 dimensions within 5%.
inline constexpr float kElementCost = 0.5F;
inline constexpr float kDimensionCost = 0.8F;
inline constexpr float kCastingCost = 2;

/// With less arithmetic it waits for its narrow loads instead. On an H100, 100 million misaligned
/// halves took it 147 us, and took tiles 139.
inline constexpr int kMinChargedDims = 2;

/// Each further place that a warp touches. A transpose of halves costs the strided kernel 23.
inline constexpr int kScatterBytes = 24;

/// Where both kernels wait only for memory, they are within 5% of each other. But the strided one
/// is up to 20% faster on an output with gaps.
inline constexpr float kBestTileCost = 1.05F;
inline constexpr float kBestTileCostWithGaps = 1.25F;

/// For each of a thread's instructions. The tiles with the most of them for their bytes cost 0.14
/// to 0.18.
inline constexpr float kInstructionCost = 0.16F;

} // namespace tensoriter::detail
