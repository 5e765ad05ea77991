// The reference is verify's oracle, so THC's semantics are pinned here by literal values.
#include "Internal.h"
#include "THCDeviceTensorUtils.cuh"

#include <gmock/gmock.h>

#include <numeric>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using thc_reference::Error;

struct Subtract {
  void operator()(float *out, const float *a, const float *b) const { *out = *a - *b; }
};
struct Increment {
  void operator()(float *x) const { *x += 1; }
};

class Reference : public testing::Test, thc_reference::Observer {
protected:
  void SetUp() override {
    THCudaInit(state);
    thc_reference::observer = this;
  }
  void TearDown() override {
    for (THCudaTensor *tensor : made)
      THCudaTensor_free(state, tensor);
    thc_reference::observer = nullptr;
    THCudaShutdown(state);
    THCState_free(state);
  }

  THCudaTensor *keep(THCudaTensor *tensor) { return made.emplace_back(tensor); }

  /// Its storage holds 0, 1, 2 and so on.
  THCudaTensor *counting(std::vector<long> sizes, std::vector<long> strides = {}) {
    THCudaTensor *tensor = keep(THCudaTensor_new(state));
    THCudaTensor_resizeNd(state, tensor, static_cast<int>(sizes.size()), sizes.data(),
                          strides.empty() ? nullptr : strides.data());
    if (tensor->storage)
      std::iota(tensor->storage->data, tensor->storage->data + tensor->storage->size, 0.0F);
    return tensor;
  }

  std::vector<float> values(THCudaTensor *tensor) const {
    return thc_reference::read(state, tensor);
  }
  static std::vector<long> sizes(THCudaTensor *tensor) {
    return {tensor->size, tensor->size + tensor->nDimension};
  }

  THCState *state = THCState_alloc();
  bool sawRace = false;

private:
  void visited(const std::type_info &, long) override {}
  void raced() override { sawRace = true; }
  void accessing(const void *, size_t) override {}

  std::vector<THCudaTensor *> made;
};

TEST_F(Reference, ApplyPairsElementsInRowMajorOrder) {
  THCudaTensor *out = counting({6});
  EXPECT_TRUE(
      THC_pointwiseApply3(state, out, counting({2, 3}, {1, 2}), counting({3, 2}), Subtract()));
  EXPECT_THAT(values(out), ElementsAre(0, 1, 2, -2, -1, 0));
  EXPECT_FALSE(sawRace);
}

TEST_F(Reference, ApplyRefusesUnequalCountsAndTooManyDimensions) {
  THCudaTensor *out = counting({2});
  EXPECT_FALSE(THC_pointwiseApply3(state, out, counting({2}), counting({1}), Subtract()));
  EXPECT_THAT(values(out), ElementsAre(0, 1));
  EXPECT_TRUE(THCudaTensor_pointwiseApply1(state, counting(std::vector<long>(25, 1)), Increment()));
  EXPECT_FALSE(
      THCudaTensor_pointwiseApply1(state, counting(std::vector<long>(26, 1)), Increment()));
  EXPECT_TRUE(THC_pointwiseApply1<float>(state, counting({}), Increment()));
}

TEST_F(Reference, AnOutputThatOverlapsItselfIsUpdatedOnce) {
  THCudaTensor *expanded = counting({3, 2}, {0, 1});
  THC_pointwiseApply1(state, expanded, Increment());
  EXPECT_THAT(values(expanded), ElementsAre(1, 2, 1, 2, 1, 2));
  EXPECT_FALSE(sawRace);
}

TEST_F(Reference, WritersThatDisagreeAreARace) {
  THCudaTensor_copy(state, counting({3, 2}, {0, 1}), counting({6}));
  EXPECT_TRUE(sawRace);
}

TEST_F(Reference, WritingWhatAnotherThreadReadsIsARace) {
  THCudaTensor *square = counting({2, 2});
  THCudaTensor_copy(state, square, keep(THCudaTensor_newTranspose(state, square, 0, 1)));
  EXPECT_TRUE(sawRace);
}

TEST_F(Reference, CopyChecksOnlyTheCount) {
  THCudaTensor *out = counting({4});
  THCudaTensor_copy(state, out, counting({2, 2}, {1, 2}));
  EXPECT_THAT(values(out), ElementsAre(0, 2, 1, 3));
  EXPECT_THAT([&] { THCudaTensor_copy(state, out, counting({1})); },
              ThrowsMessage<Error>(HasSubstr("2: sizes do not match")));
}

TEST_F(Reference, EqualComparesShapesAndValues) {
  THCudaTensor *a = counting({2});
  THCudaTensor *b = counting({2});
  THCudaTensor_set1d(state, b, 0, -0.0F);
  EXPECT_TRUE(THCudaTensor_equal(state, a, b));
  EXPECT_FALSE(THCudaTensor_equal(state, a, counting({1, 2})));
  EXPECT_TRUE(THCudaTensor_equal(state, counting({}), counting({})));
  THCudaTensor_set1d(state, a, 1, NAN);
  EXPECT_FALSE(THCudaTensor_equal(state, a, a));
}

TEST_F(Reference, NegResizesItsResult) {
  THCudaTensor *out = counting({});
  THCudaTensor_neg(state, out, counting({1, 2}));
  EXPECT_THAT(sizes(out), ElementsAre(1, 2));
  EXPECT_THAT(values(out), ElementsAre(0, -1));
  EXPECT_TRUE(std::signbit(values(out)[0]));
}

TEST_F(Reference, ResizeCutsTheShapeAndKeepsStridesThatFit) {
  THCudaTensor *tensor = counting({2, 3}, {1, 2});
  THCudaTensor_resize2d(state, tensor, 2, 3);
  EXPECT_FALSE(THCudaTensor_isContiguous(state, tensor));
  THCudaTensor_resize3d(state, tensor, 3, 0, 5);
  EXPECT_THAT(sizes(tensor), ElementsAre(3));
  EXPECT_THAT(values(tensor), ElementsAre(0, 1, 2));
}

TEST_F(Reference, ViewsShareTheirStorage) {
  THCudaTensor *matrix = counting({3, 4});
  THCudaTensor *column = keep(THCudaTensor_newSelect(state, matrix, 1, 2));
  THCudaTensor_narrow(state, column, nullptr, 0, 1, 2);
  EXPECT_THAT(values(column), ElementsAre(6, 10));
  THCudaTensor_fill(state, column, -1);
  EXPECT_EQ(THCudaTensor_get2d(state, matrix, 2, 2), -1);
  EXPECT_THAT(values(keep(THCudaTensor_newUnfold(state, counting({4}), 0, 2, 2))),
              ElementsAre(0, 1, 2, 3));
  EXPECT_THROW(THCudaTensor_select(state, column, nullptr, 0, 0), Error);
}

TEST_F(Reference, SumsAlongADimension) {
  THCudaTensor *out = counting({});
  THCudaTensor_sum(state, out, counting({2, 3, 2}), 1, 0);
  EXPECT_THAT(sizes(out), ElementsAre(2, 2));
  EXPECT_THAT(values(out), ElementsAre(6, 9, 24, 27));
}

TEST_F(Reference, GemmIsColumnMajorAndIgnoresItsOutputWhenBetaIsZero) {
  float *a = THCudaTensor_data(state, counting({4}));
  THCudaTensor *c = counting({4});
  THCudaTensor_fill(state, c, NAN);
  THCudaBlas_Sgemm(state, 'n', 'T', 2, 2, 2, 1, a, 2, a, 2, 0, THCudaTensor_data(state, c), 2);
  EXPECT_THAT(values(c), ElementsAre(4, 6, 6, 10));
}

TEST_F(Reference, ADeviceTensorIndexesAndChangesRank) {
  auto cube = toDeviceTensor<float, 3>(state, counting({2, 3, 4}));
  cube[0][0][0] = cube[1][2][3];
  EXPECT_EQ(cube.data()[0], 23);
  EXPECT_EQ(cube.downcastOuter<2>()[4][1].ldg(), 17);
  EXPECT_EQ(cube.downcastInner<2>()[1][5].ldg(), 17);
  EXPECT_EQ(cube.upcastOuter<4>()[0][1][1][1].ldg(), 17);
  EXPECT_EQ(cube.upcastInner<4>()[1][1][1][0].ldg(), 17);
}

TEST(Numerics, HalfRoundsThroughFloatAndAfterEachStep) {
  using Half = THCNumerics<half>;
  const half one = THC_float2half(1);
  EXPECT_EQ(THC_half2float(ScalarConvert<double, half>::to(1 + 0x1p-11 + 0x1p-30)), 1);
  EXPECT_EQ(THC_half2float(Half::add(Half::add(THC_float2half(2048), one), one)), 2048);
  EXPECT_EQ(THC_half2float(Half::min()), -65504);
  EXPECT_EQ(THCNumerics<float>::min(), -FLT_MAX);
}

} // namespace
