// The two adapters for at::Tensor, and THC's operations on it.
#include "../support.h"
#include "tensoriter/aten_ops.cuh"
#include "tensoriter/aten_view.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>

namespace tensoriter::testing {

using AtenTest = DeviceTest;

bool twice(const at::Tensor &result, const at::Tensor &input) {
  return apply(nullptr, out<at::Half>(result), in<float>(input),
               by_reference([] __device__(at::Half & out, const float &in) { out = 2 * in; }));
}

TEST_F(AtenTest, ApplyPairsByCount) {
  const at::Tensor input = at::arange(6, at::kFloat).cuda().view({2, 3}).t();
  const at::Tensor result = at::zeros({6}, input.options().dtype(at::kHalf));
  EXPECT_FALSE(twice(result.narrow(0, 0, 5), input));
  EXPECT_TRUE(twice(result, input));
  EXPECT_TRUE(result.equal(input.reshape({6}).mul(2)));
}

TEST_F(AtenTest, ApplyThrowsForAWrongDeviceOrDType) {
  const at::Tensor halves = at::zeros({2}, at::kHalf).cuda();
  EXPECT_THROW(twice(halves, at::zeros({2}, at::kFloat)), c10::Error);
  EXPECT_THROW(twice(halves, halves), c10::Error);
}

TEST_F(AtenTest, CopyPairsByCountAndCasts) {
  const at::Tensor input = at::arange(6, at::kFloat).cuda().view({2, 3}).t();
  const at::Tensor result = at::zeros({6}, input.options().dtype(at::kHalf));
  aten::copy<at::Half, float>(result, input);
  EXPECT_TRUE(result.equal(input.reshape({6})));
  EXPECT_THROW((aten::copy<at::Half, float>(result, input.narrow(0, 0, 1))), c10::Error);
}

TEST_F(AtenTest, EqualComparesShapesAndValues) {
  const at::Tensor values = at::arange(6, at::kFloat).cuda().view({2, 3});
  const at::Tensor nans = values.mul(0).div(0);
  EXPECT_TRUE(aten::equal<float>(values, values.t().contiguous().t()));
  EXPECT_FALSE(aten::equal<float>(values, values.mul(2)));
  EXPECT_FALSE(aten::equal<float>(values, values.view({3, 2})));
  EXPECT_FALSE(aten::equal<float>(nans, nans));
}

TEST_F(AtenTest, NegResizesItsResult) {
  const at::Tensor input = at::arange(6, at::kFloat).cuda().view({2, 3}).t();
  const at::Tensor result = at::zeros({0}, input.options());
  aten::neg<float>(result, input);
  EXPECT_TRUE(result.equal(input.neg()));
}

TEST(AtenView, RefusesWhatMemoryDoesNotHold) {
  EXPECT_EQ(view_of(at::zeros({2, 3}).t()).strides(), (Dims{1, 3}));
  EXPECT_THROW(view_of(at::zeros({2}, at::kComplexFloat).conj()), ArgumentError);
  EXPECT_THROW(view_of(at::zeros({2}, at::kUInt16)), ArgumentError);
  EXPECT_THROW(view_of(at::zeros({2}).to_sparse()), ArgumentError);
}

} // namespace tensoriter::testing
