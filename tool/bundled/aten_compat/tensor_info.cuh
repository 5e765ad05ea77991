// What a hand-written kernel needs to walk a strided tensor of any rank.
// ATen keeps its own in a `detail` namespace, and has dropped the contiguous case.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/native/CanUse32BitIndexMath.h>

#include <cuda_runtime.h>

#include <limits>

namespace aten_compat {

constexpr int kMaxDims = 25;

template <typename T, typename Index>
struct TensorInfo {
  template <typename Extent>
  TensorInfo(std::add_pointer_t<T> first, int rank, const Extent *size, const Extent *stride)
      : data(first), dims(rank) {
    TORCH_CHECK(rank <= kMaxDims, "the tensor has more than ", kMaxDims, " dimensions");
    std::copy_n(size, rank, sizes);
    std::copy_n(stride, rank, strides);
  }

  /// Leaves one element of `dim`, so that an index runs over the others.
  void reduceDim(int dim) { sizes[dim] = 1; }

  /// Merges the dimensions that can be, but for `kept`. Returns where that one is now, or -1.
  int collapseDims(int kept = -1) {
    const TensorInfo old = *this;
    int place = -1;
    dims = 0;
    for (int d = 0; d < old.dims; ++d) {
      if (d == kept) {
        place = dims;
      } else if (old.sizes[d] == 1) {
        continue;
      } else if (dims > place + 1 && strides[dims - 1] == old.sizes[d] * old.strides[d]) {
        sizes[dims - 1] *= old.sizes[d];
        strides[dims - 1] = old.strides[d];
        continue;
      }
      sizes[dims] = old.sizes[d];
      strides[dims++] = old.strides[d];
    }
    if (dims == 0)
      sizes[0] = strides[0] = dims = 1;
    return place;
  }

  C10_HOST_DEVICE bool isContiguous() const { return dims == 1 && strides[0] == 1; }

  T *data;
  Index sizes[kMaxDims] = {}, strides[kMaxDims] = {};
  int dims;
};

/// `Dims` is the rank, or -1 if only the TensorInfo knows it, or -2 for a contiguous tensor.
template <typename T, typename Index, int Dims>
struct IndexToOffset {
  static C10_HOST_DEVICE Index get(Index linear, const TensorInfo<T, Index> &info) {
    if constexpr (Dims == -2) {
      return linear;
    } else {
      Index offset = 0;
      for (int d = (Dims == -1 ? info.dims : Dims) - 1; d >= 0; --d) {
        offset += linear % info.sizes[d] * info.strides[d];
        linear /= info.sizes[d];
      }
      return offset;
    }
  }
};

template <typename T, typename Index>
TensorInfo<T, Index> tensor_info(const at::Tensor &tensor) {
  return {tensor.data_ptr<T>(), static_cast<int>(tensor.dim()), tensor.sizes().data(),
          tensor.strides().data()};
}

/// Whether unsigned 32-bit indices reach every element. ATen's default is for signed ones.
inline bool can_use_32bit_index_math(const at::Tensor &tensor,
                                     int64_t limit = std::numeric_limits<uint32_t>::max()) {
  return at::native::canUse32BitIndexMath(tensor, limit);
}

/// A launch with one thread for each element.
inline dim3 apply_block() { return {512}; }
inline bool apply_grid(int64_t elements, dim3 &grid) {
  grid = dim3((elements + apply_block().x - 1) / apply_block().x);
  return true;
}

} // namespace aten_compat
