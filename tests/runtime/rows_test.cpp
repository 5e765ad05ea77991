#include "support.h"
#include "tensoriter/ops.h"

namespace tensoriter::testing {
namespace {

using RowsTest = DeviceTest;
using Floats = std::vector<float>;

/// Half rounds after each addition, so agreeing with this loop proves the order too.
template <class T, class Index>
void check_against_a_loop(cudaStream_t stream, Random &random, int64_t rows, int64_t count,
                          const Sizes &row_shape) {
  Sizes sizes = row_shape;
  sizes.insert(sizes.begin(), rows);
  const Placement y = random_placement(random, sizes);
  sizes[0] = count;
  const Placement v = random_placement(random, sizes, {true});
  const Placement at = random_placement(random, {count});
  std::vector<Index> indices(at.storage);
  for (Index &index : indices)
    index = static_cast<Index>(pick(random, -3 * rows, 3 * rows));
  auto expected = random_values<T>(random, y.storage);
  const auto terms = random_values<T>(random, v.storage);
  const Buffer<T> y_buffer(expected);
  const Buffer<T> v_buffer(terms);
  const Buffer<Index> index_buffer(indices);
  const Sizes places[] = {y.places(), v.places(), at.places()};
  const auto width = static_cast<int64_t>(places[0].size()) / rows;

  for (const int sign : {1, -1, 1, 0}) {
    for (int64_t k = 0; k < count; ++k) {
      const int64_t row = (indices[places[2][k]] % rows + rows) % rows;
      for (int64_t i = 0; i < width; ++i) {
        T &total = expected[places[0][row * width + i]];
        const T term = terms[places[1][k * width + i]];
        total =
            sign == 0 ? term : convert<T>(convert<double>(total) + sign * convert<double>(term));
      }
    }
    const auto update = sign == 0 ? update_rows : sign > 0 ? add_rows : sub_rows;
    update(stream, y.view(y_buffer), at.view(index_buffer), v.view(v_buffer));
    ASSERT_TRUE(same_bits(y_buffer.read(), expected)) << sign << ": " << y << " from " << v;
  }
}

TEST_F(RowsTest, IndicesWrapAndDuplicatesApplyInOrder) {
  Random random(10);
  for (int round = 0; round < 25; ++round) {
    const int64_t rows = pick(random, 1, 20);
    const int64_t count = pick(random, 1, 70);
    const Sizes row = round == 0 ? Sizes{} : random_shape(random, 1100);
    check_against_a_loop<Half, int32_t>(stream, random, rows, count, row);
    check_against_a_loop<uint8_t, int64_t>(stream, random, rows, count, row);
    check_against_a_loop<float, int64_t>(stream, random, rows, count, {4 * pick(random, 1, 80)});
    check_against_a_loop<Complex<double>, int32_t>(stream, random, rows, count, row);
  }
}

TEST_F(RowsTest, OrderHoldsAcrossBatchesOfIndices) {
  Random random(11);
  check_against_a_loop<int32_t, int64_t>(stream, random, 70'001, 270'000, {});
}

TEST_F(RowsTest, TheExtremeIndicesWrap) {
  const Buffer<float> y{0, 0, 0, 0, 0};
  const Buffer<int64_t> indices{INT64_MIN, -1, INT64_MAX};
  const Buffer<float> v{1, 10, 100};
  add_rows(stream, y.view(), indices.view(), v.view());
  EXPECT_EQ(y.read(), (Floats{0, 0, 101, 0, 10}));
}

TEST_F(RowsTest, WriteRowAndDeepCopy) {
  const Buffer<float> y(Floats(6));
  const Buffer<float> v{1, 2};
  write_row(stream, y.view({3, 2}), -1, v.view());
  write_row(stream, y.view({3, 2}), 3, v.view({1, 2}, {0, -1}, 1));
  const Buffer<float> clone(6);
  deep_copy(stream, clone.view(), y.view());
  EXPECT_EQ(clone.read(), (Floats{2, 1, 0, 0, 1, 2}));
}

} // namespace
} // namespace tensoriter::testing
