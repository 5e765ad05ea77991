// Faults that hand ports from THC caused. The numbers are those of pytorch/pytorch's reports.
#include "support.h"
#include "tensoriter/ops.h"

#include <cuda_runtime.h>
#include <future>

namespace tensoriter::testing {
namespace {

using RegressionTest = DeviceTest;
using Floats = std::vector<float>;
using Bytes = std::vector<uint8_t>;

TEST_F(RegressionTest, APermutedInputKeepsItsOrder41473) {
  const Buffer<float> source{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const Buffer<float> result(12);
  neg(stream, result.view({3, 2, 2}), source.view({3, 2, 2}, {1, 6, 3}));
  EXPECT_EQ(result.read(), (Floats{0, -3, -6, -9, -1, -4, -7, -10, -2, -5, -8, -11}));
}

TEST_F(RegressionTest, HalvesNearTheLargestStayFinite12115) {
  const Buffer<float> source{65504, -65504, 65519, 65520};
  const Buffer<Half> halves(4);
  const Buffer<float> result(4);
  copy(stream, halves.view(), source.view());
  sub(stream, halves.view({1}), halves.view({1}), halves.view({1}), 2);
  copy(stream, result.view(), halves.view());
  EXPECT_EQ(result.read(), (Floats{-65504, -65504, 65504, INFINITY}));
}

TEST_F(RegressionTest, AConvertingCopyFromATransposedSource20759) {
  const Buffer<int64_t> source{1, 2, 3, 4, 5, 6};
  const Buffer<float> result(6);
  copy(stream, result.view({3, 2}), source.view({3, 2}, {1, 3}));
  EXPECT_EQ(result.read(), (Floats{1, 4, 2, 5, 3, 6}));
}

TEST_F(RegressionTest, NonBlockingIsHonoured20305) {
  float *host = nullptr;
  check_cuda(cudaMallocHost(&host, 2 * sizeof(float)));
  const TensorView first(host, DType::Float, kHost, {1});
  const TensorView second(host + 1, DType::Float, kHost, {1});
  const Buffer<float> same{7};
  const Buffer<double> wider{8};
  copy(stream, second, wider.view()); // loading a kernel for the first time may wait
  host[0] = host[1] = 0;

  // The stream is held until both calls are back. The timeout only ends a failing run.
  std::promise<void> returned;
  std::future<void> gate = returned.get_future();
  const auto hold = [](void *future) {
    static_cast<std::future<void> *>(future)->wait_for(std::chrono::seconds(20));
  };
  check_cuda(cudaLaunchHostFunc(stream, hold, &gate));
  copy(stream, first, same.view(), true);
  copy(stream, second, wider.view(), true);
  EXPECT_EQ(Floats(host, host + 2), (Floats{0, 0}));
  returned.set_value();
  check_cuda(cudaStreamSynchronize(stream));
  EXPECT_EQ(Floats(host, host + 2), (Floats{7, 8}));
  cudaFreeHost(host);
}

TEST_F(RegressionTest, ANegativeFloatWrapsIntoUInt8_36807) {
  const Buffer<float> source{-3.14F, -1, -0.5F, 255, -256};
  const Buffer<uint8_t> result(5);
  copy(stream, result.view(), source.view());
  EXPECT_EQ(result.read(), (Bytes{253, 255, 0, 255, 0}));
}

TEST_F(RegressionTest, EqualPromotesMixedDTypes83314) {
  const Buffer<int32_t> ints{1, 2};
  const Buffer<float> same{1, 2};
  const Buffer<float> other{1, 2.5};
  EXPECT_TRUE(equal(stream, ints.view(), same.view()));
  EXPECT_FALSE(equal(stream, ints.view(), other.view()));
}

TEST_F(RegressionTest, ATensorWithANaNDoesNotEqualItself111251) {
  const Buffer<float> values{1, NAN};
  EXPECT_FALSE(equal(stream, values.view(), values.view()));
}

/// These take up to 9 GB.
class LargeTest : public DeviceTest {
protected:
  static constexpr int64_t kRows = 65'537;
  static constexpr int64_t kColumns = 65'539;
  static constexpr int64_t kCount = kRows * kColumns; // over 2^32

  template <class T>
  Buffer<T> zeros(int64_t count) {
    Buffer<T> buffer(count);
    check_cuda(cudaMemsetAsync(buffer.data(), 0, count * sizeof(T), stream));
    return buffer;
  }
};

TEST_F(LargeTest, MoreThan2To31BytesInOneOperand11788) {
  constexpr int64_t kStep = (int64_t{1} << 29) + 1;
  const auto source = zeros<float>(2 * kStep + 1);
  source.write({5}, kStep);
  source.write({6}, 2 * kStep);
  const Buffer<double> result(3);
  add(stream, result.view(), source.view({3}, {kStep}), 1);
  EXPECT_EQ(result.read(), (std::vector<double>{1, 6, 7}));
}

TEST_F(LargeTest, MoreThan2To32Elements) {
  const auto a = zeros<uint8_t>(kCount);
  const auto b = zeros<uint8_t>(kCount);
  a.write({3}, kCount - 1);
  EXPECT_FALSE(equal(stream, a.view(), b.view()));
  add(stream, a.view(), a.view(), 1);
  neg(stream, b.view({kCount - 1}), a.view({kCount - 1}, {1}, 1));
  EXPECT_EQ(b.read(kCount - 3, 3), (Bytes{255, 252, 0}));
  const Buffer<uint8_t> wrapped_one{255};
  EXPECT_TRUE(equal(stream, b.view({kCount - 2}), wrapped_one.view({kCount - 2}, {0})));
}

TEST_F(LargeTest, ATransposeOfMoreThan2To32Elements) {
  const auto a = zeros<uint8_t>(kCount);
  const auto b = zeros<uint8_t>(kCount);
  add(stream, a.view(), a.view(), 1);
  a.write({3}, (kColumns - 2) * kRows + kRows - 1);
  const TensorView transposed = a.view({kRows, kColumns}, {1, kRows});
  copy(stream, b.view({kRows, kColumns}), transposed);
  EXPECT_EQ(b.read(kCount - 3, 3), (Bytes{1, 3, 1}));
  EXPECT_TRUE(equal(stream, b.view({kRows, kColumns}), transposed));
}

TEST_F(LargeTest, ARowPast2To32Elements) {
  const auto y = zeros<uint8_t>(kCount);
  const Buffer<int32_t> last_twice{-1, kRows - 1};
  const Buffer<uint8_t> two{2};
  add_rows(stream, y.view({kRows, kColumns}), last_twice.view(), two.view({2, kColumns}, {0, 0}));
  EXPECT_EQ(y.read(kCount - kColumns - 1, 2), (Bytes{0, 4}));
}

} // namespace
} // namespace tensoriter::testing
