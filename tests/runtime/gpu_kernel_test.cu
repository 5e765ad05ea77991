// ATen's face. Built twice: for the GPU, and with TENSORITER_ON_HOST.
#include "support.h"
#include "tensoriter/gpu_kernel.cuh"

namespace tensoriter::testing {

using GpuKernelTest = DeviceTest;
using Floats = std::vector<float>;

void subtract_half_of(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  const TensorIterator iter =
      TensorIteratorConfig().add_output(out).add_input(a).add_input(b).build();
  gpu_kernel(stream, iter, [] TENSORITER_LAMBDA(float x, float y) { return x - y / 2; });
}

namespace {

template <class Out, class A, class B>
void check_random_layouts(cudaStream_t stream) {
  Random random(7);
  for (int round = 0; round < 120; ++round) {
    const Sizes sizes = random_shape(random, 9000);
    const Placement where[] = {random_placement(random, sizes),
                               random_placement(random, sizes, {true}),
                               random_placement(random, sizes, {true})};
    auto expected = random_values<Out>(random, where[0].storage);
    const auto a = random_values<A>(random, where[1].storage);
    const auto b = random_values<B>(random, where[2].storage);
    const Buffer<Out> result(expected);
    const Sizes places[] = {where[0].places(), where[1].places(), where[2].places()};
    for (size_t i = 0; i < places[0].size(); ++i)
      expected[places[0][i]] =
          convert<Out>(convert<float>(a[places[1][i]]) - convert<float>(b[places[2][i]]) / 2);

    const Buffer<A> in_a(a);
    const Buffer<B> in_b(b);
    subtract_half_of(stream, where[0].view(result), where[1].view(in_a), where[2].view(in_b));
    ASSERT_TRUE(same_bits(result.read(), expected))
        << where[0] << " from " << where[1] << " and " << where[2];
  }
}

TEST_F(GpuKernelTest, MatchingDTypesInAnyLayout) {
  check_random_layouts<float, float, float>(stream);
}

TEST_F(GpuKernelTest, CastsOnLoadAndOnStoreInAnyLayout) {
  check_random_layouts<Half, int64_t, uint8_t>(stream);
  check_random_layouts<Complex<double>, BFloat16, Complex<float>>(stream);
}

TEST_F(GpuKernelTest, Broadcasts) {
  const Buffer<float> result(6);
  const Buffer<float> column{10, 20};
  const Buffer<int32_t> row{2, 4, 6};
  subtract_half_of(stream, result.view({2, 3}), column.view({2, 1}), row.view());
  EXPECT_EQ(result.read(), (Floats{9, 8, 7, 19, 18, 17}));
}

TEST_F(GpuKernelTest, TakesNumbersAndHostScalars) {
  const Buffer<float> values(Floats(3001, 4));
  subtract_half_of(stream, values.view(), 10, values.view());
  int16_t on_host = 6;
  subtract_half_of(stream, values.view(), values.view(),
                   TensorView(&on_host, DType::Int16, kHost, Dims()));
  EXPECT_EQ(values.read(), Floats(3001, 5));
}

TEST_F(GpuKernelTest, CastsAndTakesANumberInTiles) {
  Random random(13);
  const auto bytes = random_values<uint8_t>(random, kLargeTransposed.storage);
  std::vector<Half> expected;
  for (const int64_t place : kLargeTransposed.places())
    expected.push_back(convert<Half>(bytes[place] - 1.5));
  const Buffer<uint8_t> source(bytes);
  const Buffer<Half> result(expected.size());
  subtract_half_of(stream, kLargeDense.view(result), kLargeTransposed.view(source), 3);
  EXPECT_TRUE(same_bits(result.read(), expected));
}

struct Times {
  __host__ __device__ float operator()(float a, float b) const { return a * b; }
};

TEST_F(GpuKernelTest, OpmathKeepsAScalarsPrecision) {
  const Buffer<Half> value{convert<Half>(0.25)};
  opmath_gpu_kernel<Half>(stream,
                          TensorIteratorConfig()
                              .add_output(value.view())
                              .add_input(value.view())
                              .add_input(131072)
                              .build(),
                          Times());
  EXPECT_EQ(convert<float>(value.read()[0]), 32768) << "the scalar alone overflows a half";
}

TEST_F(GpuKernelTest, RefusesAFunctionOfAnotherArity) {
  const Buffer<float> value{1};
  const TensorIterator iter =
      TensorIteratorConfig("scale").add_output(value.view()).add_input(2).build();
  EXPECT_EQ(refusal_of([&] { gpu_kernel(stream, iter, Times()); }),
            "scale: the function has 1 output and 2 inputs, but the iterator has 1 and 1");
}

struct Increment {
  __host__ __device__ void operator()(float *value) const { ++*value; }
};

TEST_F(GpuKernelTest, ApplyTakesAViewOfTheMarkedDType) {
  const Buffer<float> value{1};
  EXPECT_TRUE(apply(stream, inout<float>(value.view()), Increment()));
  EXPECT_EQ(value.read(), Floats{2});
  EXPECT_EQ(refusal_of([&] { in<double>(value.view()); }),
            "apply: an operand is float32, but is marked as float64");
}

} // namespace
} // namespace tensoriter::testing
