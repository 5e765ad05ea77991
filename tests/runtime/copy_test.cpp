#include "support.h"
#include "tensoriter/ops.h"

namespace tensoriter::testing {
namespace {

using CopyTest = DeviceTest;
using Bytes = std::vector<uint8_t>;

/// Memory of a dtype known at run time, with values that are 0 or 1 for bool.
Bytes random_bytes(Random &random, DType dtype, int64_t count) {
  Bytes bytes(count * element_size(dtype));
  visit_dtype(dtype, [&](auto tag) {
    for (int64_t i = 0; i < count; ++i) {
      const auto value = convert<typename decltype(tag)::type>(pick(random, 0, 100));
      std::memcpy(&bytes[i * sizeof(value)], &value, sizeof(value));
    }
  });
  return bytes;
}

struct Side {
  DType dtype;
  Placement placement;
  Bytes bytes;

  Side(Random &random, DType type, const Sizes &sizes, Freedom freedom)
      : dtype(type), placement(random_placement(random, sizes, freedom)),
        bytes(random_bytes(random, type, placement.storage)) {}

  TensorView view(void *storage, Device device) const {
    return {static_cast<char *>(storage) + placement.offset * element_size(dtype), dtype, device,
            placement.sizes, placement.strides};
  }
};

Bytes copied(const Side &to, const Side &from) {
  Bytes result = to.bytes;
  const Sizes to_places = to.placement.places();
  const Sizes from_places = from.placement.places();
  for (size_t i = 0; i < to_places.size(); ++i) {
    const double value = visit_dtype(from.dtype, [&](auto tag) {
      typename decltype(tag)::type element;
      std::memcpy(static_cast<void *>(&element), &from.bytes[from_places[i] * sizeof(element)],
                  sizeof(element));
      return convert<double>(element);
    });
    visit_dtype(to.dtype, [&](auto tag) {
      const auto element = convert<typename decltype(tag)::type>(value);
      std::memcpy(&result[to_places[i] * sizeof(element)], &element, sizeof(element));
    });
  }
  return result;
}

TEST_F(CopyTest, EveryPairOfDTypesInAnyLayout) {
  Random random(8);
  for (const DType to_dtype : kAllDTypes) {
    for (const DType from_dtype : kAllDTypes) {
      for (int round = 0; round < (to_dtype == from_dtype ? 40 : 6); ++round) {
        const Sizes sizes = random_shape(random, 9000);
        const Side to(random, to_dtype, sizes, {});
        const Side from(random, from_dtype, sizes, {true});
        const Buffer<uint8_t> dst(to.bytes);
        const Buffer<uint8_t> src(from.bytes);
        copy(stream, to.view(dst.data(), 0), from.view(src.data(), 0));
        ASSERT_TRUE(same_bits(dst.read(), copied(to, from)))
            << name_of(to_dtype) << to.placement << " from " << name_of(from_dtype)
            << from.placement;
      }
    }
  }
}

TEST_F(CopyTest, ToAndFromPageableAndPinnedMemory) {
  constexpr size_t kCapacity = 1 << 22;
  Bytes pageable(kCapacity);
  void *pinned = nullptr;
  check_cuda(cudaMallocHost(&pinned, kCapacity));
  Random random(9);
  for (int round = 0; round < 240; ++round) {
    const Sizes sizes = random_shape(random, 3000);
    const Side to(random, pick(random, kAllDTypes), sizes, {});
    const Side from(random, round % 3 == 0 ? pick(random, kAllDTypes) : to.dtype, sizes, {true});
    const bool is_upload = round % 2 == 0;
    const Side &on_host = is_upload ? from : to;
    ASSERT_LE(on_host.bytes.size(), kCapacity);
    auto *host = round % 4 < 2 ? pageable.data() : static_cast<uint8_t *>(pinned);
    std::copy(on_host.bytes.begin(), on_host.bytes.end(), host);
    const Buffer<uint8_t> device(is_upload ? to.bytes : from.bytes);

    if (is_upload)
      copy(stream, to.view(device.data(), 0), from.view(host, kHost));
    else
      copy(stream, to.view(host, kHost), from.view(device.data(), 0));
    ASSERT_TRUE(same_bits(is_upload ? device.read() : Bytes(host, host + to.bytes.size()),
                          copied(to, from)))
        << "round " << round << ": " << to.placement << " from " << from.placement;
  }
  cudaFreeHost(pinned);
}

TEST_F(CopyTest, TwentyFiveDimensions) {
  const Sizes sizes(kMaxDims, 2);
  Sizes reversed(kMaxDims);
  for (int d = 0; d < kMaxDims; ++d)
    reversed[d] = int64_t{1} << d;
  constexpr size_t kCount = size_t{1} << kMaxDims;
  const Buffer<uint8_t> source{Bytes(kCount)};
  const Buffer<uint8_t> result{Bytes(kCount, 9)};
  source.write({7}, 0b1011);
  copy(stream, result.view(sizes, reversed), source.view(sizes));
  Bytes expected(kCount);
  expected[size_t{0b1101} << (kMaxDims - 4)] = 7;
  EXPECT_TRUE(result.read() == expected);
}

} // namespace
} // namespace tensoriter::testing
