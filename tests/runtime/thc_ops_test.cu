// thc::copy, thc::equal and thc::neg. Built twice: for the GPU, and with TENSORITER_ON_HOST.
#include "fake_thc.h"
#include "tensoriter/thc_view.cuh"

#include <cmath>

namespace tensoriter::testing {
namespace {

using Floats = std::vector<float>;

class ThcOpsTest : public DeviceTest {
protected:
  THCState *state() {
    state_.stream = stream;
    return &state_;
  }

private:
  THCState state_{};
};

TEST_F(ThcOpsTest, CopyPairsByCount) {
  OldTensor<float> transposed({2, 3}, {1, 2}, {0, 1, 2, 3, 4, 5});
  OldTensor<float> other({3, 2}, {1, 3}, Floats(6));
  OldTensor<float> flat({6}, {1}, Floats(6));
  OldTensor<float> square({2, 3}, {3, 1}, Floats(6));
  thc::copy(state(), &other, &transposed);
  thc::copy(state(), &flat, &other);
  thc::copy(state(), &square, &flat);
  EXPECT_EQ(other.buffer.read(), (Floats{0, 4, 3, 2, 1, 5}));
  EXPECT_EQ(square.buffer.read(), (Floats{0, 2, 4, 1, 3, 5}));
}

TEST_F(ThcOpsTest, CopyTakesADoubleToHalfThroughFloat) {
  OldTensor<double> source{1 + std::ldexp(1, -11) + std::ldexp(1, -30)};
  OldTensor<__half> result{__half()};
  thc::copy(state(), &result, &source);
  EXPECT_EQ(__half2float(result.buffer.read()[0]), 1);
}

TEST_F(ThcOpsTest, OnlyAPlainCopyTakesOver25Dimensions) {
  Sizes sizes(26, 1);
  sizes[0] = 2;
  OldTensor<float> deep(sizes, Sizes(26, 1), {1, 2});
  OldTensor<float> same{0, 0};
  OldTensor<float> stepped({2}, {2}, Floats(3));
  thc::copy(state(), &same, &deep);
  EXPECT_EQ(same.buffer.read(), (Floats{1, 2}));
  EXPECT_THROW(thc::copy(state(), &stepped, &deep), ThcFailure);
}

TEST_F(ThcOpsTest, UnequalCountsFailAsInThc) {
  OldTensor<float> two{1, 2};
  OldTensor<float> one{7};
  EXPECT_THROW(thc::copy(state(), &two, &one), ThcFailure);
  EXPECT_THROW(thc::neg(state(), &two, &one), ThcFailure);
  EXPECT_EQ(two.buffer.read(), (Floats{1, 2}));
}

TEST_F(ThcOpsTest, EqualAndNegRefuseAnotherDevice) {
  OldTensor<float> here{1};
  OldTensor<float> there{1};
  there.storage->device = 1;
  EXPECT_THROW(thc::equal(state(), &here, &there), ThcFailure);
  EXPECT_THROW(thc::neg(state(), &here, &there), ThcFailure);
}

// One device plays both parts, which exercises the packing and the ordering but not the link.
TEST_F(ThcOpsTest, ACopyBetweenDevicesPacksAndUnpacks) {
  OldTensor<double> source({2, 2}, {1, 2}, {1, 2, 3, 4});
  OldTensor<__half> result({4}, {2}, std::vector<__half>(7, __float2half(9)));
  EXPECT_TRUE((detail::copy_between_devices<__half, double>({out(&result).layout, 0, stream},
                                                            {in(&source).layout, 0, nullptr})));
  Floats values;
  for (const __half value : result.buffer.read())
    values.push_back(__half2float(value));
  EXPECT_EQ(values, (Floats{1, 9, 3, 9, 2, 9, 4}));
}

TEST_F(ThcOpsTest, EqualComparesShapesAndValues) {
  OldTensor<float> zeros{0.0F, -0.0F};
  OldTensor<float> other_zeros{-0.0F, 0.0F};
  OldTensor<float> column({2, 1}, {1, 1}, {0, 0});
  OldTensor<float> nan{NAN, 0};
  OldTensor<float> unset(Placement{}, {});
  EXPECT_EQ(thc::equal(state(), &zeros, &other_zeros), 1);
  EXPECT_EQ(thc::equal(state(), &zeros, &column), 0);
  EXPECT_EQ(thc::equal(state(), &nan, &nan), 0);
  EXPECT_EQ(thc::equal(state(), &unset, &unset), 1);
  EXPECT_EQ(thc::equal(state(), &unset, &zeros), 0);
}

TEST_F(ThcOpsTest, EqualFindsOneDifferenceInAnyLayout) {
  Random random(6);
  for (int round = 0; round < 200; ++round) {
    const Sizes sizes = random_shape(random);
    const Placement left = random_placement(random, sizes, {true});
    const Placement right = random_placement(random, sizes);
    const auto values = random_values<__half>(random, left.storage);
    auto copied = random_values<__half>(random, right.storage);
    const Sizes from = left.places();
    const Sizes to = right.places();
    for (size_t i = 0; i < to.size(); ++i)
      copied[to[i]] = values[from[i]];
    OldTensor<__half> a(left, values);
    OldTensor<__half> b(right, copied);
    ASSERT_EQ(thc::equal(state(), &a, &b), 1) << left << " and " << right;
    b.buffer.write({__float2half(-1)}, round % 2 == 0 ? to.back() : pick(random, to));
    ASSERT_EQ(thc::equal(state(), &a, &b), 0) << left << " and " << right;
  }
}

TEST_F(ThcOpsTest, NegWrapsIntegersAndSignsZero) {
  const Buffer<uint8_t> bytes{0, 1, 128};
  NewTensor typeless{bytes.view()};
  thc::neg<uint8_t>(state(), &typeless, &typeless);
  EXPECT_EQ(bytes.read(), (std::vector<uint8_t>{0, 255, 128}));

  OldTensor<float> floats{0, -2};
  thc::neg(state(), &floats, &floats);
  EXPECT_TRUE(same_bits(floats.buffer.read(), {-0.0F, 2}));
}

TEST_F(ThcOpsTest, AThcTensorHasAView) {
  const OldTensor<char> tensor(Placement{{2, 3}, {1, 2}, 1}, std::vector<char>(7));
  const TensorView view = view_of(&tensor);
  EXPECT_EQ(view.data(), tensor.buffer.data() + 1);
  EXPECT_EQ(view.dtype(), DType::Int8);
  EXPECT_EQ(view.sizes(), (Dims{2, 3}));
  EXPECT_EQ(view.strides(), (Dims{1, 2}));
  const OldTensor<float> unset(Placement{}, {});
  EXPECT_EQ(view_of(&unset).numel(), 0);
}

} // namespace
} // namespace tensoriter::testing
