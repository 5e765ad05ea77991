// Which kernel and which tile a layout gets. Nothing is launched.
#include "layouts.h"
#include "tensoriter/detail/launch.cuh"

namespace tensoriter::detail {
namespace {

using namespace tensoriter::testing;

template <int Size>
std::string kernel_for(const Placement &out, const Placement &in) {
  using Out = Port<0, Bits<Size>, Access::Out>;
  using In = Port<1, Bits<Size>, Access::In>;
  std::string name;
  const auto note = [&](const auto &body, Out, In) {
    using Body = std::decay_t<decltype(body)>;
    name = std::is_same_v<Body, FlatFor<Out, In>> ? "flat"
           : std::is_same_v<Body, Tiles<2>>       ? "tiles"
                                                  : "strided";
  };
  dispatch(paired(out, in, Size), note, Out{}, In{});
  return name;
}

/// Row-major, and the reverse.
std::pair<Placement, Placement> opposite_orders(const Sizes &sizes) {
  Placement dense{sizes, sizes};
  Placement reversed{sizes, sizes};
  const auto multiply = std::multiplies<>();
  std::exclusive_scan(sizes.rbegin(), sizes.rend(), dense.strides.rbegin(), int64_t{1}, multiply);
  std::exclusive_scan(sizes.begin(), sizes.end(), reversed.strides.begin(), int64_t{1}, multiply);
  return {dense, reversed};
}

std::string kernel_for_reversing(const Sizes &sizes) {
  const auto [dense, reversed] = opposite_orders(sizes);
  return kernel_for<2>(dense, reversed);
}

TEST(Dispatch, OperandsThatAreDenseAlikeAreFlat) {
  const auto [dense, transposed] = opposite_orders({10007, 10009});
  EXPECT_EQ(kernel_for<4>(dense, dense), "flat");
  EXPECT_EQ(kernel_for<4>(transposed, transposed), "flat");
  EXPECT_EQ(kernel_for<4>(dense, {{dense.sizes[0] * dense.sizes[1]}, {1}}), "flat");
}

TEST(Dispatch, AwkwardLayoutsGetTiles) {
  const auto [dense, transposed] = opposite_orders({10007, 10009});
  EXPECT_EQ(kernel_for<2>(dense, {dense.sizes, dense.strides, 1}), "tiles");
  EXPECT_EQ(kernel_for<2>(dense, {dense.sizes, {12289, 1}}), "tiles");
  EXPECT_EQ(kernel_for<2>(dense, {dense.sizes, {1, 0}}), "tiles");
  EXPECT_EQ(kernel_for<4>(dense, transposed), "tiles");
  EXPECT_EQ(kernel_for<4>(transposed, dense), "tiles");
  EXPECT_EQ(kernel_for<4>({dense.sizes, {20018, 2}}, transposed), "tiles");
  EXPECT_EQ(kernel_for_reversing({16'000'000, 3}), "tiles");
  EXPECT_EQ(kernel_for_reversing({3, 16'000'000}), "tiles");
}

TEST(Dispatch, TheStridedKernelKeepsWhatOnlyWaitsForMemory) {
  const Placement dense{{10007, 10009}, {10009, 1}};
  EXPECT_EQ(kernel_for<8>(dense, {dense.sizes, {12289, 1}}), "strided");
  EXPECT_EQ(kernel_for<4>({dense.sizes, {20018, 2}}, dense), "strided");
  EXPECT_EQ(kernel_for<4>({{4'000'000}, {1}}, {{4'000'000}, {100}}), "strided");
}

TEST(Dispatch, TilesNeedEnoughElementsAndFewEnoughDimensions) {
  EXPECT_EQ(kernel_for_reversing({1024, kMinTiledElements / 1024}), "tiles");
  EXPECT_EQ(kernel_for_reversing({1024, kMinTiledElements / 1024 - 1}), "strided");
  EXPECT_EQ(kernel_for_reversing(Sizes(kMaxTiledDims, 12)), "tiles");
  EXPECT_EQ(kernel_for_reversing(Sizes(kMaxTiledDims + 1, 12)), "strided");
}

// The other tests rely on this to reach the tile kernel.
TEST(Dispatch, TheLargeTransposeGetsTilesAtEveryWidth) {
  EXPECT_EQ(kernel_for<1>(kLargeDense, kLargeTransposed), "tiles");
  EXPECT_EQ(kernel_for<4>(kLargeDense, kLargeTransposed), "tiles");
  EXPECT_EQ(kernel_for<16>(kLargeDense, kLargeTransposed), "tiles");
}

// A short side can make the first steps of growth look like a loss.
TEST(Tiling, EveryTileFitsAndKeepsABlockBusy) {
  Random random(12);
  for (int round = 0; round < 3000; ++round) {
    const Sizes sizes = random_large_shape(random);
    const Placement out = random_placement(random, sizes);
    const Placement in = random_placement(random, sizes, {true});
    Iteration iteration = paired(out, in, 1 << pick(random, 0, 3));
    iteration.simplify(0);
    const Tiling tiling(iteration, 0b10, 0b01);
    const Extents tile = tiling.choose();
    ASSERT_LE(Tiles<2>(tiling, tile).shared_bytes(), kMaxSharedBytes) << out << " from " << in;
    ASSERT_GE(tiling.elements(tile), 2 * kTileThreads) << out << " from " << in;
  }
}

TEST(Tiling, ATileSpansShortDimensionsWhole) {
  const auto [dense, reversed] = opposite_orders({3, 7, 500'000, 4});
  Iteration iteration = paired(dense, reversed, 2);
  iteration.simplify(0);
  const Extents tile = Tiling(iteration, 0b10, 0b01).choose();
  EXPECT_EQ((Sizes{tile.of[0], tile.of[2], tile.of[3]}), (Sizes{4, 7, 3}));
}

} // namespace
} // namespace tensoriter::detail
