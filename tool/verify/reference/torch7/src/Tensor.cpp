// Storages, and the tensors that view them.
#include "Internal.h"

#include <algorithm>

using namespace thc_reference;

namespace {

using Longs = std::vector<long>;

Longs listOf(const THLongStorage *list) {
  return list ? Longs(list->data, list->data + list->size) : Longs();
}
long *dataOf(THLongStorage *list) { return list ? list->data : nullptr; }
int lengthOf(const THLongStorage *list) { return list ? static_cast<int>(list->size) : 0; }

THLongStorage *newList(int length, long *values) {
  THLongStorage *list = THLongStorage_newWithSize(length);
  THLongStorage_rawCopy(list, values);
  return list;
}

struct Shape {
  Longs size, stride;

  template <typename Tensor>
  static Shape of(const Tensor *tensor) {
    const int dims = tensor->nDimension;
    return {{tensor->size, tensor->size + dims}, {tensor->stride, tensor->stride + dims}};
  }

  /// Leaves the storage as it is.
  template <typename Tensor>
  void assignTo(Tensor *tensor) const {
    // Legacy code reads the sizes of tensors with too few dimensions, so there are always some.
    const size_t room = std::max<size_t>(size.size(), 8);
    for (auto [field, values] :
         {std::pair(&tensor->size, &size), std::pair(&tensor->stride, &stride)}) {
      *field = static_cast<long *>(THRealloc(*field, static_cast<long>(room * sizeof(long))));
      std::fill(std::copy(values->begin(), values->end(), *field), *field + room, 0);
    }
    tensor->nDimension = static_cast<int>(size.size());
  }

  void erase(int dim) {
    size.erase(size.begin() + dim);
    stride.erase(stride.begin() + dim);
  }
};

/// The shape ends at the first size below 1, and a missing or negative stride means a dense one.
Shape requested(int dims, const long *sizes, const long *strides) {
  Shape shape;
  for (int d = 0; d < dims && sizes[d] > 0; ++d)
    shape.size.push_back(sizes[d]);
  shape.stride.resize(shape.size.size());
  long dense = 1;
  for (size_t d = shape.size.size(); d-- > 0; dense = shape.size[d] * shape.stride[d])
    shape.stride[d] = strides && strides[d] >= 0 ? strides[d] : dense;
  return shape;
}

/// A tensor that already has the sizes keeps its strides, unless others are spelled out.
bool satisfies(const Shape &current, const Shape &wanted, const long *strides) {
  bool same = current.size == wanted.size;
  for (size_t d = 0; same && strides && d < current.size.size(); ++d)
    same = strides[d] < 0 || strides[d] == current.stride[d];
  return same;
}

template <typename Tensor>
auto *elementAt(const Tensor *tensor, const Longs &index) {
  THArgCheck(tensor->nDimension == static_cast<int>(index.size()), 1,
             "tensor must have %zu dimensions", index.size());
  auto *element = tensor->storage->data + tensor->storageOffset;
  for (size_t d = 0; d < index.size(); ++d) {
    THArgCheck(index[d] >= 0 && index[d] < tensor->size[d], 2, "out of range");
    element += index[d] * tensor->stride[d];
  }
  return element;
}

template <typename Tensor>
void checkDim(const Tensor *tensor, int dim, int position) {
  THArgCheck(dim >= 0 && dim < tensor->nDimension, position, "out of range");
}

/// Not through THCTensor_(copy), which the observer would take for one of the caller's.
template <typename Tensor>
void copyElements(THCState *state, Tensor *to, const Tensor *from) {
  THArgCheck(countOf(viewOf(to)) == countOf(viewOf(from)), 2, "sizes do not match");
  scatter(state, viewOf(to), gather(state, viewOf(from)).data());
}

} // namespace

#define THC_GENERIC_FILE "generic/Storage.h"
#include "THCGenerateAllTypes.h"

#define THC_GENERIC_FILE "generic/Tensor.h"
#include "THCGenerateAllTypes.h"

#define THC_GENERIC_FILE "generic/Views.h"
#include "THCGenerateAllTypes.h"

#define THC_REFERENCE_HOST_FILE "generic/HostTensor.h"
#include "OnHost.h"

// A half tensor on the host has no arithmetic, so only this file serves it.
#define TH_GENERIC_FILE "generic/HostTensor.h"
#include "THGenerateHalfType.h"
