// Memory and layouts for tests that run on the GPU, or on the host under TENSORITER_ON_HOST.
#pragma once

#include "tensoriter/error.h"
#include "tensoriter/view.h"

#include <algorithm>
#include <cstring>
#include <gtest/gtest.h>
#include <memory>
#include <numeric>
#include <random>

namespace tensoriter::testing {

using Sizes = std::vector<int64_t>;

/// Always seeded, so that a failure repeats.
struct Random : std::mt19937_64 {
  explicit Random(uint64_t seed) : std::mt19937_64(seed) {}
};

inline int64_t pick(Random &random, int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random() % static_cast<uint64_t>(high - low + 1));
}

template <class Items>
auto pick(Random &random, const Items &items) {
  return items[pick(random, 0, static_cast<int64_t>(std::size(items)) - 1)];
}

/// Gives the test a stream that does not wait for the default one, or skips it.
class DeviceTest : public ::testing::Test {
protected:
#ifndef TENSORITER_ON_HOST
  void SetUp() override {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
      GTEST_SKIP() << "no CUDA device";
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  }

  void TearDown() override {
    if (stream == nullptr)
      return;
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    cudaStreamDestroy(stream);
  }
#endif

  cudaStream_t stream = nullptr;
};

/// Exactly as many elements as asked for, so that memcheck sees any access past the end.
template <class T>
class Buffer {
public:
  explicit Buffer(size_t size) : size_(size), data_(allocate(size * sizeof(T)), release) {}
  explicit Buffer(const std::vector<T> &values) : Buffer(values.size()) { write(values); }
  Buffer(std::initializer_list<T> values) : Buffer(std::vector<T>(values)) {}

  T *data() const { return static_cast<T *>(data_.get()); }

  void write(const std::vector<T> &values, size_t first = 0) const {
    transfer(data() + first, values.data(), values.size());
  }

  std::vector<T> read(size_t first, size_t count) const {
    std::vector<T> values(count);
    transfer(values.data(), data() + first, count);
    return values;
  }
  std::vector<T> read() const { return read(0, size_); }

  TensorView view() const { return view({static_cast<int64_t>(size_)}); }
  TensorView view(const Dims &sizes) const { return {data(), dtype_of<T>, 0, sizes}; }
  TensorView view(const Dims &sizes, const Dims &strides, int64_t offset = 0) const {
    return {data() + offset, dtype_of<T>, 0, sizes, strides};
  }

private:
#ifdef TENSORITER_ON_HOST
  static void *allocate(size_t bytes) { return operator new(bytes, std::align_val_t{256}); }
  static void release(void *data) { operator delete(data, std::align_val_t{256}); }
  static void transfer(T *to, const T *from, size_t count) { std::copy_n(from, count, to); }
#else
  static void *allocate(size_t bytes) {
    void *data = nullptr;
    check_cuda(cudaMalloc(&data, bytes));
    return data;
  }
  static void release(void *data) { cudaFree(data); }
  static void transfer(T *to, const T *from, size_t count) {
    check_cuda(cudaDeviceSynchronize());
    check_cuda(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault));
    check_cuda(cudaDeviceSynchronize());
  }
#endif

  size_t size_;
  std::unique_ptr<void, void (*)(void *)> data_;
};

/// A way to lay a shape out in a storage, in elements.
struct Placement {
  Sizes sizes;
  Sizes strides;
  int64_t offset = 0;
  int64_t storage = 0;

  /// Each element's place in the storage, in row-major order: the oracle for all indexing.
  std::vector<int64_t> places() const {
    std::vector<int64_t> outer = {offset};
    for (size_t d = 0; d < sizes.size(); ++d) {
      std::vector<int64_t> inner;
      for (const int64_t place : outer)
        for (int64_t i = 0; i < sizes[d]; ++i)
          inner.push_back(place + i * strides[d]);
      outer = std::move(inner);
    }
    return outer;
  }

  template <class T>
  TensorView view(const Buffer<T> &buffer) const {
    return buffer.view(sizes, strides, offset);
  }

  friend std::ostream &operator<<(std::ostream &out, const Placement &placement) {
    return out << ::testing::PrintToString(placement.sizes) << " by "
               << ::testing::PrintToString(placement.strides) << " + " << placement.offset;
  }
};

/// Sizes on both sides of the vector, tile and block boundaries.
inline Sizes random_shape(Random &random, int64_t max_elements = 24000) {
  constexpr int64_t kSizes[] = {1,  2,  3,  4,  5,   7,   8,   15,  16,  17,   31,   32,   33,
                                48, 63, 64, 65, 127, 128, 129, 144, 257, 1024, 2049, 8192, 8207};
  while (true) {
    Sizes sizes(pick(random, 1, 4));
    int64_t count = 1;
    for (int64_t &size : sizes)
      count *= size = pick(random, kSizes);
    if (count <= max_elements)
      return sizes;
  }
}

/// The same for the tile kernel's range: one long dimension, and a few short ones around it.
inline Sizes random_large_shape(Random &random) {
  Sizes sizes = random_shape(random, 2000);
  const int64_t count = std::accumulate(sizes.begin(), sizes.end(), 1, std::multiplies<>());
  sizes.insert(sizes.begin() + pick(random, 0, static_cast<int64_t>(sizes.size())),
               pick(random, 1 << 20, 6 << 20) / count);
  return sizes;
}

/// About the smallest pair that goes to the tile kernel with every dtype.
inline const Placement kLargeDense{{1031, 1021}, {1021, 1}, 0, int64_t{1031} * 1021};
inline const Placement kLargeTransposed{kLargeDense.sizes, {1, 1031}, 0, kLargeDense.storage};

struct Freedom {
  bool repeat = false; // strides of 0
  bool reverse = true; // negative strides
};

/// Contiguous, or any mix of permuted, padded, stepped, offset, reversed and expanded.
inline Placement random_placement(Random &random, const Sizes &sizes, Freedom freedom = {}) {
  const auto one_in = [&](int64_t odds) { return pick(random, 1, odds) == 1; };
  const bool plain = one_in(4);
  Placement placement{sizes, Sizes(sizes.size()), one_in(3) ? pick(random, 1, 17) : 0, 0};
  std::vector<size_t> order(sizes.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (!plain && one_in(2))
    std::shuffle(order.begin(), order.end(), random);
  int64_t stride = !plain && one_in(8) ? pick(random, 2, 3) : 1;
  placement.storage = placement.offset + 1;
  for (const size_t d : order) {
    if (!plain && freedom.repeat && one_in(8))
      continue;
    const int64_t reach = std::max<int64_t>(sizes[d] - 1, 0) * stride;
    const bool reversed = !plain && freedom.reverse && one_in(8);
    placement.strides[d] = reversed ? -stride : stride;
    placement.offset += reversed ? reach : 0;
    placement.storage += reach;
    stride += reach + (!plain && one_in(4) ? pick(random, Sizes{1, 3, 16}) : 0);
  }
  return placement;
}

/// Small whole numbers, which every dtype holds exactly.
template <class T>
std::vector<T> random_values(Random &random, int64_t count) {
  std::vector<T> values(count);
  for (T &value : values)
    value = convert<T>(pick(random, 0, 100));
  return values;
}

/// Compares bit for bit, and names the first element that differs.
template <class T>
::testing::AssertionResult same_bits(const std::vector<T> &actual, const std::vector<T> &expected) {
  if (actual.size() != expected.size())
    return ::testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
  for (size_t i = 0; i < actual.size(); ++i) {
    const auto *bytes = reinterpret_cast<const char *>(&actual[i]);
    if (!std::equal(bytes, bytes + sizeof(T), reinterpret_cast<const char *>(&expected[i])))
      return ::testing::AssertionFailure()
             << "element " << i << " is " << convert<double>(actual[i]) << ", not "
             << convert<double>(expected[i]);
  }
  return ::testing::AssertionSuccess();
}

/// The message of the ArgumentError that `call` throws.
template <class Call>
std::string refusal_of(const Call &call) {
  try {
    call();
  } catch (const ArgumentError &error) {
    return error.what();
  }
  return "(nothing was refused)";
}

} // namespace tensoriter::testing
