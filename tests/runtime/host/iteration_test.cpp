#include "layouts.h"
#include "tensoriter/detail/indexer.cuh"
#include "tensoriter/detail/tuning.h"

#include <set>

namespace tensoriter::detail {
namespace {

using namespace tensoriter::testing;

using Pairs = std::multiset<std::pair<int64_t, int64_t>>;

void collect(const Iteration &iteration, Pairs &pairs) {
  for (int64_t index = 0; index < iteration.numel(); ++index) {
    std::pair<int64_t, int64_t> pair = {iteration.data[0] - base, iteration.data[1] - base};
    int64_t rest = index;
    for (int d = 0; d < iteration.ndim; rest /= iteration.dims[d++].size) {
      pair.first += rest % iteration.dims[d].size * iteration.dims[d].strides[0];
      pair.second += rest % iteration.dims[d].size * iteration.dims[d].strides[1];
    }
    pairs.insert(pair);
  }
}

TEST(Iteration, ReorderMergeAndSplitKeepEveryPair) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Sizes sizes = random_shape(random, 2000);
    const Placement a = random_placement(random, sizes, {true});
    const Placement b = random_placement(random, sizes, {true});
    const std::vector<int64_t> in_a = a.places();
    const std::vector<int64_t> in_b = b.places();
    Pairs expected;
    for (size_t i = 0; i < in_a.size(); ++i)
      expected.emplace(in_a[i], in_b[i]);

    Iteration iteration = paired(a, b);
    iteration.simplify(round % 2);
    const int64_t limit = pick(random, 1, 700);
    Pairs actual;
    iteration.split(limit, [&](const Iteration &piece) {
      EXPECT_LE(piece.numel(), limit);
      collect(piece, actual);
    });
    ASSERT_TRUE(actual == expected) << a << " with " << b;
  }
}

TEST(Iteration, OperandsPermutedOrReversedAlikeBecomeOneDimension) {
  const Placement placement{{4, 5, 6}, {1, -24, 4}, 96};
  Iteration iteration = paired(placement, placement);
  iteration.simplify(0);
  EXPECT_EQ(iteration.ndim, 1);
  EXPECT_EQ(iteration.dims[0].size, 120);
  EXPECT_EQ(iteration.dims[0].strides[1], 1);
  EXPECT_EQ(iteration.data[1], base);
}

TEST(Iteration, ShapesPairWhenOneRefinesBoth) {
  EXPECT_EQ(paired({{2, 6}, {7, 1}}, {{4, 3}, {5, 1}}).ndim, 3);
  const Layout unrelated[] = {layout_of({{2, 3}, {1, 2}}), layout_of({{3, 2}, {1, 3}})};
  EXPECT_FALSE(Iteration().pair(unrelated, 2));
}

TEST(Iteration, AHugeSplitKeepsAlignment) {
  const Placement huge{{(int64_t{5} << 30) + 7}, {1}};
  int64_t covered = 0;
  paired(huge, huge).split(kMaxLaunchElements, [&](const Iteration &piece) {
    EXPECT_EQ(piece.data[0] - base, covered);
    EXPECT_EQ(covered % kVectorBytes, 0);
    EXPECT_LE(piece.numel(), kMaxLaunchElements);
    covered += piece.numel();
  });
  EXPECT_EQ(covered, huge.sizes[0]);
}

TEST(Iteration, RegroupsOnlyWholeAlignedRows) {
  const Placement dense{{3, 16}, {16, 1}};
  Iteration iteration = paired(dense, {dense.sizes, {24, 1}});
  EXPECT_FALSE(iteration.regroup(16));
  ASSERT_TRUE(iteration.regroup(8));
  EXPECT_EQ(iteration.numel(), 6);
  EXPECT_TRUE(iteration.is_contiguous_in(0, 1));
  EXPECT_FALSE(paired(dense, {dense.sizes, dense.strides, 4}).regroup(8));
  EXPECT_FALSE(paired({{12}, {1}}, {{12}, {1}}).regroup(8));
}

TEST(Layout, NoSelfOverlapGoesUnnoticed) {
  Random random(2);
  int overlapping = 0;
  for (int round = 0; round < 3000; ++round) {
    Placement placement;
    for (int d = 0; d < 3; ++d) {
      placement.sizes.push_back(pick(random, 1, 4));
      placement.strides.push_back(pick(random, -9, 9));
    }
    const std::vector<int64_t> places = placement.places();
    if (std::set<int64_t>(places.begin(), places.end()).size() < places.size()) {
      ++overlapping;
      ASSERT_TRUE(layout_of(placement).may_overlap_itself()) << placement;
    }
  }
  EXPECT_GT(overlapping, 300);
}

TEST(Layout, SlicesAndPermutationsDoNotOverlapThemselves) {
  Random random(3);
  for (int round = 0; round < 1000; ++round) {
    const Placement placement = random_placement(random, random_shape(random));
    ASSERT_FALSE(layout_of(placement, 4).may_overlap_itself()) << placement;
  }
}

TEST(Divider, IsExactUpTo2To31) {
  Random random(4);
  for (int round = 0; round < 20000; ++round) {
    const auto by = static_cast<uint32_t>(pick(random, 1, int64_t{1} << pick(random, 0, 30)));
    const auto any = static_cast<uint32_t>(pick(random, 0, INT32_MAX));
    for (const uint32_t value : {0U, by - 1, by, any, any / by * by, uint32_t{INT32_MAX}}) {
      uint32_t quotient = value;
      ASSERT_EQ(Divider(by).take_remainder(quotient), value % by);
      ASSERT_EQ(quotient, value / by);
    }
  }
}

} // namespace
} // namespace tensoriter::detail
