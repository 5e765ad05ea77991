// THC's apply with explicit element types: one element at a time, by division.
#pragma once

#include <THC/THCReference.h>

enum TensorArgType { ReadWrite, ReadOnly };

namespace thc_reference {

constexpr int MaxDims = 25;

template <class T>
struct Elements {
  T *data;
  int dims;
  int64_t sizes[MaxDims], strides[MaxDims];

  explicit Elements(const THCTensor &tensor)
      : data(tensor.data<T>()), dims(static_cast<int>(tensor.dim())) {
    std::copy(tensor.shape.begin(), tensor.shape.end(), sizes);
    std::copy(tensor.steps.begin(), tensor.steps.end(), strides);
  }

  __device__ T *at(int64_t index) const {
    T *element = data;
    for (int d = dims - 1; d >= 0; index /= sizes[d--])
      element += index % sizes[d] * strides[d];
    return element;
  }
};

#ifdef THC_REFERENCE_ON_HOST
template <class Op, class... T>
void forEach(int64_t count, Op op, Elements<T>... operands) {
  for (int64_t i = 0; i < count; ++i)
    op(operands.at(i)...);
}
#else
template <class Op, class... T>
__global__ void forEachKernel(int64_t count, Op op, Elements<T>... operands) {
  if (const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count)
    op(operands.at(i)...);
}

template <class Op, class... T>
void forEach(int64_t count, Op op, Elements<T>... operands) {
  forEachKernel<<<(count + 255) / 256, 256, 0, at::currentStream()>>>(count, op, operands...);
}
#endif

struct Assign {
  template <class T>
  __device__ void operator()(T *to, T *from) const {
    *to = *from;
  }
};

/// A written tensor that overlaps itself is worked on in a copy.
template <class T>
struct Operand {
  THCTensor *tensor;
  TensorArgType use;
  at::Tensor copy = {};

  Elements<T> open() {
    if (use == ReadOnly || !tensor->isExpanded())
      return Elements<T>(*tensor);
    copy = at::empty(tensor->shape, {tensor->type});
    forEach(tensor->numel(), Assign(), copied(), Elements<T>(*tensor));
    return copied();
  }

  void close() {
    if (copy.defined())
      forEach(tensor->numel(), Assign(), Elements<T>(*tensor), copied());
  }

  Elements<T> copied() const { return Elements<T>(*copy.unsafeGetTensorImpl()); }
};

template <class Op, class... T>
bool apply(int64_t count, const Op &op, Operand<T>... operands) {
  if (((operands.tensor->numel() != count || operands.tensor->dim() > MaxDims) || ...))
    return false;
  if (count > 0)
    forEach(count, op, operands.open()...);
  (operands.close(), ...);
  return true;
}

} // namespace thc_reference

template <class A, class Op>
bool THC_pointwiseApply1(THCState *, THCTensor *a, const Op &op, TensorArgType useA = ReadWrite) {
  return thc_reference::apply(a->numel(), op, thc_reference::Operand<A>{a, useA});
}

template <class A, class B, class Op>
bool THC_pointwiseApply2(THCState *, THCTensor *a, THCTensor *b, const Op &op,
                         TensorArgType useA = ReadWrite, TensorArgType useB = ReadOnly) {
  using thc_reference::Operand;
  return thc_reference::apply(a->numel(), op, Operand<A>{a, useA}, Operand<B>{b, useB});
}

template <class A, class B, class C, class Op>
bool THC_pointwiseApply3(THCState *, THCTensor *a, THCTensor *b, THCTensor *c, const Op &op,
                         TensorArgType useA = ReadWrite, TensorArgType useB = ReadOnly,
                         TensorArgType useC = ReadOnly) {
  using thc_reference::Operand;
  return thc_reference::apply(a->numel(), op, Operand<A>{a, useA}, Operand<B>{b, useB},
                              Operand<C>{c, useC});
}
