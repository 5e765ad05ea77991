// The tile kernel, on tensors too small for dispatch() to give it and in tiles of every shape.
// Built twice: for the GPU, and with TENSORITER_ON_HOST.
#include "support.h"
#include "tensoriter/detail/launch.cuh"

namespace tensoriter::detail {
namespace {

using namespace tensoriter::testing;
using TilesTest = DeviceTest;

/// Adds, so that an element that is visited twice shows.
struct AddDifference {
  template <class Total, class A, class B>
  __host__ __device__ void operator()(Total *total, A *a, B *b) const {
    *total = convert<Total>(convert<int>(*total) + convert<int>(*a) - convert<int>(*b) / 2);
  }
};

struct SetDifference {
  template <class Out, class A, class B>
  __host__ __device__ void operator()(Out *out, A *a, B *b) const {
    *out = convert<Out>(convert<int>(*a) - convert<int>(*b) / 2);
  }
};

/// Any that fits.
Extents any_tile(Random &random, const Tiling &tiling) {
  const Iteration &iteration = tiling.iteration();
  Extents tile;
  do {
    for (int d = 0; d < iteration.ndim; ++d) {
      const int64_t size = iteration.dims[d].size;
      const int64_t round = std::min(size, int64_t{1} << pick(random, 0, 10));
      tile.of[d] = static_cast<int>(pick(random, Sizes{size, round, pick(random, 1, size)}));
    }
  } while (tiling.shared_bytes(tile) > kMaxSharedBytes);
  return tile;
}

/// Checks the whole storage, so a write between the elements shows too.
template <class Out, class A, class B, Access OutAccess, class Op>
void check_tiles(cudaStream_t stream, Random &random, const Placement (&where)[3], Op op) {
  auto expected = random_values<Out>(random, where[0].storage);
  auto a = random_values<A>(random, where[1].storage);
  auto b = random_values<B>(random, where[2].storage);
  const Buffer<Out> result(expected);
  const Buffer<A> in_a(a);
  const Buffer<B> in_b(b);
  const Sizes places[] = {where[0].places(), where[1].places(), where[2].places()};
  for (size_t i = 0; i < places[0].size(); ++i)
    op(&expected[places[0][i]], &a[places[1][i]], &b[places[2][i]]);

  const Layout layouts[] = {where[0].view(result).layout(), where[1].view(in_a).layout(),
                            where[2].view(in_b).layout()};
  Iteration iteration;
  ASSERT_TRUE(iteration.pair(layouts, 3));
  iteration.simplify(0);
  const Tiling tiling(iteration, OutAccess == Access::Out ? 0b110 : 0b111, 0b001);
  const Extents tile = any_tile(random, tiling);
  launch(stream, Tiles<3>(tiling, tile), op, Port<0, Out, OutAccess>{}, Port<1, A, Access::In>{},
         Port<2, B, Access::In>{});
  ASSERT_TRUE(same_bits(result.read(), expected))
      << where[0] << " from " << where[1] << " and " << where[2] << " in tiles of "
      << ::testing::PrintToString(tile.of);
}

template <class Out, class A, class B, Access OutAccess, class Op>
void check_random_layouts(cudaStream_t stream, Op op) {
  Random random(sizeof(Out) * 100 + sizeof(A) * 10 + sizeof(B));
  for (int round = 0; round < 250 && !::testing::Test::HasFailure(); ++round) {
    Sizes sizes = random_shape(random, 12000);
    if (round % 8 == 0) {
      sizes.resize(kMaxTiledDims);
      std::generate(sizes.begin(), sizes.end(), [&] { return pick(random, 2, 5); });
    }
    const Placement where[] = {random_placement(random, sizes),
                               random_placement(random, sizes, {true}),
                               random_placement(random, sizes, {true})};
    check_tiles<Out, A, B, OutAccess>(stream, random, where, op);
  }
}

TEST_F(TilesTest, BytesInAnyTile) {
  check_random_layouts<int8_t, uint8_t, int16_t, Access::Out>(stream, SetDifference());
}

TEST_F(TilesTest, AnUpdateVisitsEachElementOnce) {
  check_random_layouts<int16_t, float, uint8_t, Access::InOut>(stream, AddDifference());
}

TEST_F(TilesTest, WideElementsInAnyTile) {
  check_random_layouts<float, Complex<double>, int64_t, Access::Out>(stream, SetDifference());
}

TEST_F(TilesTest, ShortAndLongRunsAtEveryAlignment) {
  Random random(10);
  for (const int64_t length : {1, 2, 3, 4, 8, 15, 16, 17, 31, 32, 33, 48, kMinLongRunBytes - 1,
                               kMinLongRunBytes, kMinLongRunBytes + 1, kMinLongRunBytes + 16}) {
    for (int64_t offset = 0; offset < kSectorBytes; ++offset) {
      const auto rows = [&](int64_t pitch, int64_t first) {
        return Placement{{3, length}, {pitch, 1}, first, first + 2 * pitch + length};
      };
      // The inputs' gaps are the widest that a run spans, and the narrowest that it does not.
      const Placement where[] = {rows(length + 16 - offset % 16, offset),
                                 rows(length + kMaxGapBytes, offset / 2),
                                 rows(length + kMaxGapBytes + 1, kSectorBytes - offset)};
      ASSERT_NO_FATAL_FAILURE((check_tiles<int8_t, uint8_t, int16_t, Access::Out>(
          stream, random, where, SetDifference())));
    }
  }
}

TEST_F(TilesTest, InputsThatOverlapThemselves) {
  Random random(11);
  for (int round = 0; round < 60; ++round) {
    const Sizes sizes = {pick(random, 2, 300), pick(random, 2, 40)};
    const auto windows = [&](int64_t hop) {
      return Placement{sizes, {hop, 1}, 0, (sizes[0] - 1) * hop + sizes[1]};
    };
    const Placement where[] = {random_placement(random, sizes), windows(1),
                               windows(pick(random, 2, sizes[1]))};
    ASSERT_NO_FATAL_FAILURE((check_tiles<int16_t, float, uint8_t, Access::InOut>(
        stream, random, where, AddDifference())));
  }
}

struct Sum {
  template <class... In>
  __host__ __device__ void operator()(uint8_t *out, In *...in) const {
    *out = (*in + ...);
  }
};

template <int... I>
void launch_sum(cudaStream_t stream, const Tiling &tiling, std::integer_sequence<int, I...>) {
  launch(stream, Tiles<1 + sizeof...(I)>(tiling, {{2, 2}}), Sum(), Port<0, uint8_t, Access::Out>{},
         Port<I + 1, uint8_t, Access::In>{}...);
}

// Its arguments are over the 4 KiB that a kernel could take before CUDA 12.1.
TEST_F(TilesTest, TakesTheMostOperands) {
  const Buffer<uint8_t> source{1, 2, 3, 4};
  const Buffer<uint8_t> result(4);
  std::vector<Layout> layouts(kMaxOperands, source.view({2, 2}, {1, 2}).layout());
  layouts[0] = result.view({2, 2}).layout();
  Iteration iteration;
  ASSERT_TRUE(iteration.pair(layouts.data(), kMaxOperands));
  launch_sum(stream, Tiling(iteration, 0xFE, 0x01),
             std::make_integer_sequence<int, kMaxOperands - 1>());
  EXPECT_EQ(result.read(), (std::vector<uint8_t>{7, 21, 14, 28}));
}

} // namespace
} // namespace tensoriter::detail
