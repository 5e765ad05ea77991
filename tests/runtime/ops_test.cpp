// What each operator means, on values small enough to check by eye.
#include "support.h"
#include "tensoriter/ops.h"

#include <thread>

namespace tensoriter::testing {
namespace {

using OpsTest = DeviceTest;
using Floats = std::vector<float>;

TEST_F(OpsTest, ArithmeticRunsInTheCommonDType) {
  const Buffer<uint8_t> a{200, 7};
  const Buffer<int8_t> b{100, -2};
  const Buffer<float> out(2);
  add(stream, out.view(), a.view(), b.view(), 2);
  EXPECT_EQ(out.read(), (Floats{400, 3}));
  add(stream, out.view(), a.view(), a.view());
  EXPECT_EQ(out.read(), (Floats{144, 14})) << "uint8 wraps before the cast to the output";
  sub(stream, out.view(), a.view(), b.view(), 3);
  EXPECT_EQ(out.read(), (Floats{-100, 13}));
  mul(stream, out.view(), 0.5, b.view());
  EXPECT_EQ(out.read(), (Floats{50, -1}));
  div(stream, out.view(), a.view(), b.view());
  EXPECT_EQ(out.read(), (Floats{2, -3.5}));
  div(stream, out.view(), a.view(), 4);
  EXPECT_EQ(out.read(), (Floats{50, 1.75}));
  atan2(stream, out.view(), 0, b.view());
  EXPECT_EQ(out.read(), (Floats{0, static_cast<float>(M_PI)}));
}

// ptxas 13.0 got this wrong while a pack of four halves was a uint64_t.
TEST_F(OpsTest, ABoolProductIsStoredAsHalves) {
  const Buffer<uint8_t> ones(std::vector<uint8_t>(64, 1));
  const TensorView mask(ones.data(), DType::Bool, 0, {64});
  const Buffer<Half> out(64);
  mul(stream, out.view(), mask, mask);
  EXPECT_TRUE(same_bits(out.read(), std::vector<Half>(64, convert<Half>(1))));
}

TEST_F(OpsTest, ComplexArithmetic) {
  using C = Complex<float>;
  const Buffer<C> a{C{1, 2}};
  const Buffer<C> b{C{0, 2}};
  mul(stream, a.view(), a.view(), b.view());
  EXPECT_TRUE(same_bits(a.read(), {C{-4, 2}}));
  div(stream, a.view(), a.view(), b.view());
  neg(stream, a.view(), a.view());
  EXPECT_TRUE(same_bits(a.read(), {C{-1, -2}}));
}

TEST_F(OpsTest, ComparisonsKnowNaN) {
  const Buffer<float> a{0, 2, 3, NAN};
  const Buffer<int32_t> two{2};
  const Buffer<float> out(4);
  const auto outcome = [&](auto op) {
    op(stream, out.view(), a.view(), two.view());
    return out.read();
  };
  EXPECT_EQ(outcome(eq), (Floats{0, 1, 0, 0}));
  EXPECT_EQ(outcome(ne), (Floats{1, 0, 1, 1}));
  EXPECT_EQ(outcome(lt), (Floats{1, 0, 0, 0}));
  EXPECT_EQ(outcome(le), (Floats{1, 1, 0, 0}));
  EXPECT_EQ(outcome(gt), (Floats{0, 0, 1, 0}));
  EXPECT_EQ(outcome(ge), (Floats{0, 1, 1, 0}));
  EXPECT_EQ(outcome(logical_xor), (Floats{1, 0, 0, 0}));
}

TEST_F(OpsTest, NegSignsZeroAndWraps) {
  const Buffer<BFloat16> reals{convert<BFloat16>(0), convert<BFloat16>(-2)};
  neg(stream, reals.view(), reals.view());
  EXPECT_TRUE(same_bits(reals.read(), {convert<BFloat16>(-0.0), convert<BFloat16>(2)}));
  const Buffer<int64_t> ints{INT64_MIN, 5};
  neg(stream, ints.view(), ints.view());
  EXPECT_EQ(ints.read(), (std::vector<int64_t>{INT64_MIN, -5}));
}

TEST_F(OpsTest, EqualSeesADifferenceAnywhereInManyBlocks) {
  constexpr size_t kCount = 3'000'001;
  const Buffer<float> a(Floats(kCount, 0.0F));
  const Buffer<float> b(Floats(kCount, -0.0F));
  for (const size_t place : {size_t{0}, kCount / 2, kCount - 2, kCount - 1}) {
    b.write({1}, place);
    EXPECT_FALSE(equal(stream, a.view(), b.view())) << place;
    b.write({0}, place);
  }
  EXPECT_TRUE(equal(stream, a.view(), b.view()));
}

TEST_F(OpsTest, EqualSeesADifferenceAnywhereInManyTiles) {
  constexpr int64_t kSide = 3001; // more tiles than the search has blocks
  const Buffer<float> a(Floats(kSide * kSide, 1));
  const Buffer<uint8_t> b(std::vector<uint8_t>(kSide * kSide, 1));
  const auto same = [&] {
    return equal(stream, a.view({kSide, kSide}), b.view({kSide, kSide}, {1, kSide}));
  };
  for (const int64_t place : {int64_t{0}, kSide - 1, kSide * kSide / 2, kSide * kSide - 1}) {
    b.write({2}, place);
    EXPECT_FALSE(same()) << place;
    b.write({1}, place);
  }
  EXPECT_TRUE(same());
}

TEST_F(OpsTest, EqualIsSafeFromManyThreadsAndStreams) {
  const Buffer<float> ones(Floats(5000, 1));
  const Buffer<float> twos(Floats(5000, 2));
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int thread = 0; thread < 8; ++thread)
    threads.emplace_back([&, thread] {
      for (int round = 0; round < 20; ++round) {
        const bool same = (round + thread) % 2 == 0;
        EXPECT_EQ(equal(thread % 4 == 0 ? stream : cudaStreamPerThread, ones.view(),
                        same ? ones.view() : twos.view()),
                  same);
      }
    });
  for (std::thread &thread : threads)
    thread.join();
}

} // namespace
} // namespace tensoriter::testing
