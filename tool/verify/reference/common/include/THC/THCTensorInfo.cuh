// A tensor's sizes and strides in a form that a kernel takes by value.
#pragma once

#include "THCGeneral.h"

#include <assert.h>

template <typename T, typename IndexType>
struct TensorInfo {
  TensorInfo(T *first, int rank, const IndexType *size, const IndexType *stride)
      : data(first), dims(rank) {
    for (int d = 0; d < rank; ++d) {
      sizes[d] = size[d];
      strides[d] = stride[d];
    }
  }

  void reduceDim(int dim) { sizes[dim] = 1; }

  /// Merges neighbours that are dense in each other, except `kept`, whose new place it returns.
  int collapseDims(int kept = -1) {
    int rank = 0;
    int keptAt = -1;
    for (int d = 0; d < dims; ++d) {
      if (d != kept && sizes[d] == 1)
        continue;
      if (d != kept && rank - 1 != keptAt && rank > 0 &&
          strides[rank - 1] == sizes[d] * strides[d]) {
        sizes[rank - 1] *= sizes[d];
      } else {
        keptAt = d == kept ? rank : keptAt;
        sizes[rank++] = sizes[d];
      }
      strides[rank - 1] = strides[d];
    }
    if (rank == 0)
      sizes[0] = strides[0] = 1;
    dims = rank == 0 ? 1 : rank;
    return keptAt;
  }

  __host__ __device__ bool isContiguous() const { return dims == 1 && strides[0] == 1; }

  T *data;
  IndexType sizes[MAX_CUTORCH_DIMS];
  IndexType strides[MAX_CUTORCH_DIMS];
  int dims;
};

/// `Dims` is the rank if it is known, -1 if it is not, and -2 for a contiguous tensor.
template <typename T, typename IndexType, int Dims>
struct IndexToOffset {
  static __host__ __device__ IndexType get(IndexType index, const TensorInfo<T, IndexType> &info) {
    if (Dims == -2)
      return index;
    IndexType offset = 0;
    for (int d = (Dims < 0 ? info.dims : Dims) - 1; d >= 0; index /= info.sizes[d--])
      offset += index % info.sizes[d] * info.strides[d];
    return offset;
  }
};
