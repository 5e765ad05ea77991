// THC's face. Built twice: for the GPU, and with TENSORITER_ON_HOST.
#include "fake_thc.h"
#include "tensoriter/thc.cuh"

#define BOTH __host__ __device__

namespace tensoriter::testing {

using ApplyTest = DeviceTest;
using Floats = std::vector<float>;

namespace {

struct Mix {
  template <class Out, class A, class B>
  BOTH void operator()(Out *out, A *a, B *b) const {
    *out = convert<Out>(convert<int>(*a) - convert<int>(*b) / 2);
  }
};

struct AddWhereOdd {
  template <class T>
  BOTH void operator()(T *a, T *b, T *c, T *total) const {
    if (convert<int>(*a) % 2 == 1)
      *total = convert<T>(convert<int>(*total) + convert<int>(*b) - convert<int>(*c));
  }
};

struct Copy {
  BOTH void operator()(float *out, float *in) const { *out = *in; }
};

struct Accumulate {
  BOTH void operator()(float *total, float *in) const { *total += *in; }
};

/// The same elements in another shape: the sizes in another order, or one dimension.
Sizes reshaped(Random &random, Sizes sizes) {
  if (pick(random, 0, 9) == 0)
    std::shuffle(sizes.begin(), sizes.end(), random);
  else if (pick(random, 0, 9) == 0)
    return {std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies<>())};
  return sizes;
}

template <class T>
OldTensor<T> random_tensor(Random &random, const Sizes &sizes, bool is_input) {
  const Placement placement = random_placement(random, reshaped(random, sizes), {is_input});
  return {placement, random_values<T>(random, placement.storage)};
}

/// Checks the whole storage, so a write between the elements shows too.
template <class Out, class A, class B>
void check_random_layouts(cudaStream_t stream) {
  Random random(sizeof(Out) * 100 + sizeof(A) * 10 + sizeof(B));
  for (int round = 0; round < 250; ++round) {
    const Sizes sizes = random_shape(random);
    auto result = random_tensor<Out>(random, sizes, false);
    auto a = random_tensor<A>(random, sizes, true);
    auto b = random_tensor<B>(random, sizes, true);
    auto expected = result.buffer.read();
    auto in_a = a.buffer.read();
    auto in_b = b.buffer.read();
    const Sizes places[] = {result.placement.places(), a.placement.places(), b.placement.places()};
    for (size_t i = 0; i < places[0].size(); ++i)
      Mix()(&expected[places[0][i]], &in_a[places[1][i]], &in_b[places[2][i]]);

    ASSERT_TRUE(round % 8 == 0 ? apply_by_address(stream, out(&result), in(&a), in(&b), Mix())
                               : apply(stream, out(&result), in(&a), in(&b), Mix()));
    ASSERT_TRUE(same_bits(result.buffer.read(), expected))
        << result.placement << " from " << a.placement << " and " << b.placement;
  }
}

} // namespace

TEST_F(ApplyTest, BytesInAnyLayout) { check_random_layouts<char, uint8_t, uint8_t>(stream); }
TEST_F(ApplyTest, HalvesInAnyLayout) { check_random_layouts<__half, __half, int16_t>(stream); }
TEST_F(ApplyTest, FloatsInAnyLayout) { check_random_layouts<float, float, uint8_t>(stream); }
TEST_F(ApplyTest, MixedWidthsInAnyLayout) {
  check_random_layouts<int16_t, double, uint8_t>(stream);
}

TEST_F(ApplyTest, AConditionalLastOutputKeepsTheOtherElements) {
  Random random(5);
  for (int round = 0; round < 250; ++round) {
    // Round 0 is large enough for tiles.
    const Sizes sizes = round == 0 ? kLargeDense.sizes : random_shape(random);
    const auto tensor = [&](const Placement &large, bool is_input) {
      return round == 0 ? OldTensor<float>(large, random_values<float>(random, large.storage))
                        : random_tensor<float>(random, sizes, is_input);
    };
    OldTensor<float> inputs[] = {tensor(kLargeTransposed, true), tensor(kLargeDense, true),
                                 tensor(kLargeTransposed, true)};
    auto total = tensor(kLargeDense, false);
    Floats expected = total.buffer.read();
    Floats values[] = {inputs[0].buffer.read(), inputs[1].buffer.read(), inputs[2].buffer.read()};
    const Sizes places[] = {inputs[0].placement.places(), inputs[1].placement.places(),
                            inputs[2].placement.places(), total.placement.places()};
    for (size_t i = 0; i < places[0].size(); ++i)
      AddWhereOdd()(&values[0][places[0][i]], &values[1][places[1][i]], &values[2][places[2][i]],
                    &expected[places[3][i]]);

    ASSERT_TRUE(apply(stream, in(&inputs[0]), in(&inputs[1]), in(&inputs[2]), maybe_out(&total),
                      AddWhereOdd()));
    ASSERT_TRUE(same_bits(total.buffer.read(), expected)) << total.placement;
  }
}

TEST_F(ApplyTest, PairsByCountAndNeverBroadcasts) {
  OldTensor<float> column({3, 1}, {1, 1}, {0, 0, 0});
  OldTensor<float> row({1, 3}, {3, 1}, {1, 2, 3});
  EXPECT_TRUE(apply(stream, out(&column), in(&row), Copy()));
  EXPECT_EQ(column.buffer.read(), (Floats{1, 2, 3}));
}

TEST_F(ApplyTest, RefusesUnequalCountsAndTooManyDimensions) {
  OldTensor<float> two{1, 2};
  OldTensor<float> one{7};
  OldTensor<float> deep(Sizes(26, 1), Sizes(26, 1), {5});
  OldTensor<float> deepest_allowed(Sizes(25, 1), Sizes(25, 1), {6});
  EXPECT_FALSE(apply(stream, out(&two), in(&one), Copy()));
  EXPECT_FALSE(apply(stream, out(&one), in(&deep), Copy()));
  EXPECT_EQ(two.buffer.read(), (Floats{1, 2}));
  EXPECT_EQ(one.buffer.read(), Floats{7});
  EXPECT_TRUE(apply(stream, out(&one), in(&deepest_allowed), Copy()));
  EXPECT_EQ(one.buffer.read(), Floats{6});
}

TEST_F(ApplyTest, NoDimensionsMeanEmptyInOldThcAndOneElementInNew) {
  OldTensor<float> unset(Placement{}, {});
  OldTensor<float> one{7};
  EXPECT_TRUE(apply(stream, out(&unset), in(&unset), Copy()));
  EXPECT_FALSE(apply(stream, out(&one), in(&unset), Copy()));

  const Buffer<float> value{3};
  NewTensor scalar{value.view(Dims())};
  EXPECT_TRUE(apply(stream, out(&one), in<float>(&scalar), Copy()));
  EXPECT_EQ(one.buffer.read(), Floats{3});
}

TEST_F(ApplyTest, ASelfOverlappingOutputIsUpdatedOnce) {
  OldTensor<float> expanded({3000, 2}, {0, 1}, {10, 20});
  OldTensor<float> ones({6000}, {0}, {1});
  EXPECT_TRUE(apply(stream, inout(&expanded), in(&ones), Accumulate()));
  EXPECT_TRUE(apply_by_address(stream, inout(&expanded), in(&ones), Accumulate()));
  EXPECT_EQ(expanded.buffer.read(), (Floats{12, 22}));
}

struct Counter {
  explicit Counter(float start) : start(start) {}
  const float start;
  float calls = 0;
  BOTH void operator()(float *out) { *out = start + ++calls; }
};

TEST_F(ApplyTest, EachElementGetsAFreshFunctor) {
  OldTensor<float> result({5003}, {1}, Floats(5003));
  EXPECT_TRUE(apply(stream, out(&result), Counter(4)));
  EXPECT_EQ(result.buffer.read(), Floats(5003, 5));
}

struct DistanceFrom {
  float *origin;
  BOTH void operator()(float *out) const { *out = static_cast<float>(out - origin); }
};

TEST_F(ApplyTest, ByAddressGivesAddressesInTheTensor) {
  OldTensor<float> result({2, 2}, {1, 3}, Floats(5, -1));
  EXPECT_TRUE(apply_by_address(stream, out(&result), DistanceFrom{result.buffer.data()}));
  EXPECT_EQ(result.buffer.read(), (Floats{0, 1, -1, 3, 4}));
}

struct SecondThenFirst {
  BOTH void operator()(float *first, float *second) const {
    *second = 2;
    *first = 1;
  }
};

TEST_F(ApplyTest, OutputsThatAliasKeepTheFunctorsOrder) {
  OldTensor<float> both({64}, {1}, Floats(64));
  EXPECT_TRUE(apply(stream, out(&both), out(&both), SecondThenFirst()));
  EXPECT_EQ(both.buffer.read(), Floats(64, 1));
}

bool scale_by_reference(cudaStream_t stream, OldTensor<float> *result, OldTensor<float> *input) {
  const float factor = 3;
  return apply(stream, out(result), in(input),
               by_reference([=] BOTH(float &out, const float &in) { out = factor * in; }));
}

TEST_F(ApplyTest, TakesALambdaOfReferencesInPlace) {
  OldTensor<float> values{1, 2, 3};
  EXPECT_TRUE(scale_by_reference(stream, &values, &values));
  EXPECT_EQ(values.buffer.read(), (Floats{3, 6, 9}));
}

#ifdef TENSORITER_ON_HOST

static std::vector<cudaStream_t> launches;

TEST_F(ApplyTest, AWrongMarkShowsOnTheHost) {
  OldTensor<float> total{1};
  OldTensor<float> step{0};
  EXPECT_TRUE(apply(stream, out(&total), in(&step), Accumulate()));
  EXPECT_LT(total.buffer.read()[0], 0) << "an `out` starts as poison";
  OldTensor<float> seven{7};
  EXPECT_TRUE(apply(stream, in(&step), in(&seven), Copy()));
  EXPECT_EQ(step.buffer.read(), Floats{0});
}

TEST_F(ApplyTest, EveryCallReportsItsStreamEvenIfItFails) {
  OldTensor<float> one{1};
  OldTensor<float> two{1, 2};
  launches.clear();
  EXPECT_FALSE(apply(cudaStreamPerThread, out(&one), in(&two), Copy()));
  EXPECT_EQ(launches, std::vector<cudaStream_t>{cudaStreamPerThread});
}

#endif

} // namespace tensoriter::testing

#ifdef TENSORITER_ON_HOST
void tensoriter::host_launch_hook(cudaStream_t stream) { testing::launches.push_back(stream); }
#endif
