// Promotion, adapters and every refusal. Nothing here reaches a GPU: the addresses are made up.
#include "support.h"
#include "tensoriter/dlpack_view.h"
#include "tensoriter/ops.h"
#include "tensoriter/tensor_iterator.h"

#include <gmock/gmock.h>

namespace tensoriter::testing {
namespace {

using ::testing::HasSubstr;
using D = DType;

#define EXPECT_REFUSED(call, message) EXPECT_THAT(refusal_of([&] { call; }), HasSubstr(message))

alignas(16) char arena[1 << 16];

/// Each slot is far from the others.
TensorView tensor(int slot, const Dims &sizes, DType dtype = D::Float, Device device = 0) {
  return {arena + ptrdiff_t{slot} * 4096, dtype, device, sizes};
}

TensorView floats(int64_t offset, const Dims &sizes, const Dims &strides) {
  return {arena + offset * 4, D::Float, 0, sizes, strides};
}

void build(const TensorView &out, const TensorView &in) {
  TensorIteratorConfig().add_output(out).add_input(in).build();
}

TEST(Promotion, FollowsPyTorchsTable) {
  const DType cases[][3] = {{D::Bool, D::UInt8, D::UInt8},
                            {D::UInt8, D::Int8, D::Int16},
                            {D::UInt8, D::Int32, D::Int32},
                            {D::Int64, D::Half, D::Half},
                            {D::Half, D::BFloat16, D::Float},
                            {D::BFloat16, D::Double, D::Double},
                            {D::Int64, D::ComplexFloat, D::ComplexFloat},
                            {D::Double, D::ComplexFloat, D::ComplexDouble}};
  for (const auto &[a, b, expected] : cases) {
    EXPECT_EQ(promote_types(a, b), expected) << name_of(a) << " and " << name_of(b);
    EXPECT_EQ(promote_types(b, a), expected) << name_of(b) << " and " << name_of(a);
  }
}

TEST(Promotion, ScalarsRaiseTheCategoryButNotTheWidth) {
  const auto vector = [](DType dtype) { return tensor(0, {2}, dtype); };
  const auto zero_dim = [](DType dtype) { return tensor(1, Dims(), dtype); };
  EXPECT_EQ(result_type({vector(D::Half), zero_dim(D::Double)}), D::Half);
  EXPECT_EQ(result_type({vector(D::Int32), zero_dim(D::Double)}), D::Double);
  EXPECT_EQ(result_type({vector(D::Int32), 2.5}), D::Float);
  EXPECT_EQ(result_type({vector(D::UInt8), 1000}), D::UInt8);
  EXPECT_EQ(result_type({vector(D::Bool), 1}), D::Int64);
  EXPECT_EQ(result_type({zero_dim(D::Half), 2.5}), D::Half);
  EXPECT_EQ(result_type({vector(D::Double), Complex<float>{0, 1}}), D::ComplexDouble);
  EXPECT_EQ(result_type({vector(D::Float), zero_dim(D::ComplexDouble)}), D::ComplexFloat);
}

TEST(Convert, FollowsPyTorch) {
  EXPECT_EQ(convert<uint8_t>(-3.14F), 253);
  EXPECT_TRUE(convert<bool>(NAN));
  EXPECT_TRUE(convert<bool>(Complex<float>{0, 1}));
  EXPECT_EQ(convert<int32_t>(Complex<double>{2.5, 7}), 2);
  EXPECT_EQ(convert<float>(convert<Half>(1 + std::ldexp(1, -11) + std::ldexp(1, -30))), 1);
}

TEST(Arguments, AViewMustDescribeRealMemory) {
  EXPECT_REFUSED(tensor(0, Sizes(26, 1)), "26 dimensions, but the limit is 25");
  EXPECT_REFUSED(tensor(0, {2, -1}), "[2, -1] is negative or too large");
  EXPECT_REFUSED(tensor(0, {INT64_MAX, 2}), "is negative or too large");
  EXPECT_REFUSED(floats(0, {2, 2}, {1}), "the shape [2, 2] and the strides [1] differ in length");
  EXPECT_REFUSED(TensorView(arena + 2, D::Float, 0, {1}), "float32 needs a non-null multiple of 4");
  EXPECT_REFUSED(TensorView(nullptr, D::Float, 0, {1}), "needs a non-null");
  EXPECT_EQ(TensorView(nullptr, D::Float, 0, {3, 0}).numel(), 0);
}

TEST(Arguments, ShapesMustFit) {
  EXPECT_EQ(broadcast_shapes({4, 1, 0}, {3, 1}), (Dims{4, 3, 0}));
  EXPECT_REFUSED(add(nullptr, tensor(0, {2, 3}), tensor(1, {2, 3}), tensor(2, {3, 2})),
                 "add: input 1 has shape [3, 2], which does not broadcast with the shape [2, 3]");
  EXPECT_REFUSED(
      mul(nullptr, tensor(0, {3}), tensor(1, {2, 3}), 2),
      "input 0 has shape [2, 3], which does not broadcast to the shape [3] of the output");
  EXPECT_REFUSED(copy(nullptr, tensor(0, {6}), tensor(1, {2, 3})), "copy: src has shape [2, 3]");
  EXPECT_REFUSED(deep_copy(nullptr, tensor(0, {2}), tensor(1, {1})),
                 "src has shape [1], but dst has shape [2]");
  EXPECT_FALSE(equal(nullptr, tensor(0, {2, 3}), tensor(1, {6})));
  EXPECT_FALSE(equal(nullptr, tensor(0, {0, 3}), tensor(1, {0})));
  EXPECT_TRUE(equal(nullptr, tensor(0, {0, 3}), tensor(1, {0, 3}, D::Int8)));
}

TEST(Arguments, DevicesMustAgree) {
  const TensorView here = tensor(0, {2});
  const TensorView there = tensor(1, {2}, D::Half, 1);
  const TensorView host = tensor(2, {2}, D::Float, kHost);
  EXPECT_REFUSED(add(nullptr, here, here, there),
                 "input 1 is on cuda:1, but the output is on cuda:0");
  EXPECT_REFUSED(add(nullptr, here, host, here), "input 0 is on cpu, but the output is on cuda:0");
  EXPECT_REFUSED(add(nullptr, host, 1, 2), "the output is on cpu, but must be on a CUDA device");
  EXPECT_REFUSED(equal(nullptr, here, there), "other is on cuda:1, but self is on cuda:0");
  EXPECT_REFUSED(copy(nullptr, host, host), "both on cpu");
  EXPECT_REFUSED(copy(nullptr, here, there), "src is on cuda:1, but dst is on cuda:0");
}

TEST(Arguments, DTypesMustSuitTheOperator) {
  const TensorView mask = tensor(0, {2}, D::Bool);
  const TensorView ints = tensor(1, {2}, D::Int32);
  const TensorView complex = tensor(2, {2}, D::ComplexFloat);
  EXPECT_REFUSED(neg(nullptr, mask, mask), "neg: input 0 is bool, which has no negation");
  EXPECT_REFUSED(neg(nullptr, complex, ints), "input 0 is int32, but the output is complex64");
  EXPECT_REFUSED(sub(nullptr, ints, ints, mask), "bool has no subtraction");
  EXPECT_REFUSED(div(nullptr, ints, ints, 2), "float32, which cannot be cast to the int32");
  EXPECT_REFUSED(add(nullptr, ints, ints, ints, 0.5),
                 "alpha is floating-point, but the result is int32");
  EXPECT_REFUSED(lt(nullptr, mask, ints, complex), "int32 and complex64, but must not be complex");
  EXPECT_REFUSED(atan2(nullptr, complex, complex, 1), "must not be complex");
}

TEST(Arguments, CertainOverlapIsRefused) {
  const TensorView square = floats(0, {4, 4}, {4, 1});
  EXPECT_REFUSED(build(floats(0, {4, 4}, {0, 1}), tensor(1, {4})),
                 "the output repeats elements: it has shape [4, 4] and strides [0, 1]");
  EXPECT_REFUSED(build(square, floats(1, {4, 4}, {4, 1})), "overlaps input 0");
  EXPECT_REFUSED(build(square, floats(0, {4, 4}, {1, 4})), "overlaps input 0");
  EXPECT_REFUSED(build(square, floats(4, {4, 4}, {0, 1})), "overlaps input 0");
  EXPECT_REFUSED(build(square, floats(15, {4, 4}, {-4, -1})), "overlaps input 0");
  EXPECT_REFUSED(build(square, tensor(0, {4, 4}, D::Half)), "overlaps input 0");
  EXPECT_REFUSED(deep_copy(nullptr, square, square), "overlaps src");
  EXPECT_NO_THROW(build(square, square));
  EXPECT_NO_THROW(build(square, floats(16, {4, 4}, {4, 1})));
  EXPECT_NO_THROW(build(floats(0, {8}, {2}), floats(1, {8}, {2})));
}

TEST(Arguments, RowUpdatesMustFit) {
  const TensorView y = tensor(0, {5, 3});
  const TensorView indices = tensor(1, {2}, D::Int64);
  const TensorView v = tensor(2, {2, 3});
  EXPECT_REFUSED(update_rows(nullptr, tensor(0, {0, 3}), indices, v), "y has 0 rows, but 2 must");
  EXPECT_REFUSED(write_row(nullptr, tensor(0, {0, 3}), 0, tensor(2, {3})), "y has 0 rows");
  EXPECT_REFUSED(write_row(nullptr, y, 0, v), "v has shape [2, 3], but a row of y has shape [3]");
  EXPECT_REFUSED(add_rows(nullptr, y, indices, tensor(2, {2, 4})),
                 "v has shape [2, 4], but y and indices call for [2, 3]");
  EXPECT_REFUSED(add_rows(nullptr, y, tensor(1, {2}), v), "indices is float32 of shape [2]");
  EXPECT_REFUSED(sub_rows(nullptr, y, indices, tensor(2, {2, 3}, D::Half)),
                 "v is float16, but y is float32");
  EXPECT_REFUSED(add_rows(nullptr, y, tensor(1, {2}, D::Int32, kHost), v), "indices is on cpu");
  EXPECT_REFUSED(add_rows(nullptr, y, indices, tensor(0, {2, 3})), "overlaps v");
  EXPECT_NO_THROW(
      add_rows(nullptr, tensor(0, {0, 3}), tensor(1, {0}, D::Int32), tensor(2, {0, 3})));
}

TEST(Errors, ACudaFailureIsThrown) {
  constexpr Device kAbsent = 1000;
  const TensorView values = tensor(0, {2}, D::Float, kAbsent);
  EXPECT_THROW(neg(nullptr, values, values), CudaError);
}

TEST(DLPack, BecomesAView) {
  int64_t sizes[] = {2, 3};
  int64_t strides[] = {1, -2};
  DLTensor source{arena, {kDLCUDA, 3}, 2, {kDLBfloat, 16, 1}, sizes, nullptr, 32};
  const TensorView view = view_of(source);
  EXPECT_EQ(view.data(), arena + 32);
  EXPECT_EQ(view.dtype(), D::BFloat16);
  EXPECT_EQ(view.device(), 3);
  EXPECT_EQ(view.strides(), (Dims{3, 1}));

  source.strides = strides;
  source.device = {kDLCUDAHost, 0};
  source.dtype = {kDLComplex, 128, 1};
  EXPECT_EQ(view_of(source).strides(), (Dims{1, -2}));
  EXPECT_EQ(view_of(source).device(), kHost);
  EXPECT_EQ(view_of(source).dtype(), D::ComplexDouble);

  source.dtype = {kDLUInt, 32, 1};
  EXPECT_REFUSED(view_of(source), "code 1, 32 bits and 1 lanes is not supported");
  source.device = {kDLOpenCL, 0};
  EXPECT_REFUSED(view_of(source), "DLPack device type 4");
}

} // namespace
} // namespace tensoriter::testing
