// The views that kernels take by value, on host tensors, against ATen's own indexing.
#include "aten_compat/device_tensor.cuh"
#include "aten_compat/tensor_info.cuh"

#include <ATen/ops/arange.h>
#include <gtest/gtest.h>

namespace {

at::Tensor numbered() { return at::arange(120, at::kFloat).view({2, 3, 4, 5}); }

template <int Dim>
void expectView(const aten_compat::DeviceTensor<float, Dim> &view, const at::Tensor &expected) {
  ASSERT_EQ(expected.dim(), Dim);
  EXPECT_EQ(view.data(), expected.data_ptr<float>());
  EXPECT_EQ(view.isContiguous(), expected.is_contiguous());
  for (int d = 0; d < Dim; ++d) {
    EXPECT_EQ(view.getSize(d), expected.size(d));
    EXPECT_TRUE(expected.size(d) == 1 || view.getStride(d) == expected.stride(d)) << d;
  }
}

TEST(DeviceTensor, HasTheViewsThatAtenHas) {
  const at::Tensor tensor = numbered();
  const auto all = aten_compat::to_device_tensor<float, 4>(tensor);
  expectView(all.transpose(1, 3), tensor.transpose(1, 3));
  expectView(all.upcastOuter<5>(), tensor.unsqueeze(0));
  expectView(all.upcastInner<5>(), tensor.unsqueeze(4));
  expectView(all.downcastOuter<2>(), tensor.flatten(0, 2));
  expectView(all.downcastInner<2>(), tensor.flatten(1));
  expectView(all[1][2].view(), tensor[1][2]);
}

TEST(DeviceTensor, AnElementReadsAndWritesAsAReferenceDoes) {
  const at::Tensor tensor = numbered().select(3, 1).transpose(0, 2);
  const auto view = aten_compat::to_device_tensor<float, 3>(tensor);
  view[0][0][0] = view[3][2][1];
  view[0][0][0] += 1;
  EXPECT_EQ(tensor[0][0][0].item<float>(), tensor[3][2][1].item<float>() + 1);
  EXPECT_THROW((aten_compat::to_device_tensor<float, 2>(tensor)), c10::Error);
  EXPECT_THROW((aten_compat::to_device_tensor<float, 4, int8_t>(
                   at::arange(240, at::kFloat).view({4, 3, 4, 5}))),
               c10::Error);
}

TEST(TensorInfo, CollapsingKeepsEveryOffsetAndTheKeptDimension) {
  const at::Tensor base = numbered();
  for (const at::Tensor &tensor :
       {base, base.transpose(0, 1), base.narrow(2, 1, 1), base.slice(3, 0, 4, 2), base[0][0][0][0]})
    for (int kept = -1; kept < tensor.dim(); ++kept) {
      auto info = aten_compat::tensor_info<float, unsigned>(tensor);
      const int place = info.collapseDims(kept);
      EXPECT_TRUE(kept == -1 ? place == -1 : info.sizes[place] == tensor.size(kept));
      const at::Tensor flat = tensor.flatten().contiguous();
      for (unsigned i = 0; i < tensor.numel(); ++i)
        EXPECT_EQ((info.data[aten_compat::IndexToOffset<float, unsigned, -1>::get(i, info)]),
                  flat.data_ptr<float>()[i]);
    }
  auto dense = aten_compat::tensor_info<float, unsigned>(base);
  dense.collapseDims();
  EXPECT_TRUE(dense.isContiguous());
}

} // namespace
