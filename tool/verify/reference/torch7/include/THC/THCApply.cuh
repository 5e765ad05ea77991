// The apply functions: call a functor on the elements of one to three tensors, paired in
// row-major order. One thread takes one element; nothing is merged, reordered or vectorised.
#pragma once

#include "THCReduceApplyUtils.cuh"
#include "THCTensorTypeUtils.cuh"

#include <typeinfo>

#define THC_APPLY_THREADS_PER_BLOCK 512

namespace thc_reference {

/// A tensor with its element type erased. Strides count elements.
struct View {
  char *data;
  long elementSize;
  int dims;
  long size[MAX_CUTORCH_DIMS];
  long stride[MAX_CUTORCH_DIMS];

  __host__ __device__ char *element(long index) const {
    long offset = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 1 // Unrolled, the divisions take most of a kernel's time to compile.
#endif
    for (int d = dims - 1; d >= 0; index /= size[d--])
      offset += index % size[d] * stride[d];
    return data + offset * elementSize;
  }
};

struct Operand {
  void *data;
  const std::type_info *type;
  long elementSize;
  int dims;
  const long *size;
  const long *stride;
  TensorArgType use;
};

template <typename Tensor>
Operand operand(const Tensor *tensor, TensorArgType use) {
  return {tensor->storage ? tensor->storage->data + tensor->storageOffset : nullptr,
          &typeid(*tensor->storage->data),
          sizeof(*tensor->storage->data),
          tensor->nDimension,
          tensor->size,
          tensor->stride,
          use};
}

struct Views {
  View of[3];
  /// Whether one thread takes every element, and whether the last comes first.
  bool serial, backward;
};

/// The part of an apply that does not depend on the functor: checks the operands, stages those
/// that overlap themselves, calls `launch` on what is left to do, and copies the staged ones back.
bool apply(THCState *state, const Operand *operands, int arity, const void *op,
           void (*launch)(const Views &views, long count, const void *op, cudaStream_t stream));

#ifdef THC_REFERENCE_ON_HOST
#define THC_REFERENCE_DEVICE
#else
#define THC_REFERENCE_DEVICE __device__
#endif

template <typename Op, typename A>
THC_REFERENCE_DEVICE void visit(Op op, const View *v, long i) {
  op(reinterpret_cast<A *>(v[0].element(i)));
}
template <typename Op, typename A, typename B>
THC_REFERENCE_DEVICE void visit(Op op, const View *v, long i) {
  op(reinterpret_cast<A *>(v[0].element(i)), reinterpret_cast<B *>(v[1].element(i)));
}
template <typename Op, typename A, typename B, typename C>
THC_REFERENCE_DEVICE void visit(Op op, const View *v, long i) {
  op(reinterpret_cast<A *>(v[0].element(i)), reinterpret_cast<B *>(v[1].element(i)),
     reinterpret_cast<C *>(v[2].element(i)));
}
#undef THC_REFERENCE_DEVICE

#ifdef THC_REFERENCE_ON_HOST
template <typename Op, typename... T>
void launch(const Views &views, long count, const void *op, cudaStream_t) {
  for (long i = 0; i < count; ++i)
    visit<Op, T...>(*static_cast<const Op *>(op), views.of, views.backward ? count - 1 - i : i);
}
#elif defined(__CUDACC__)
template <typename Op, typename... T>
__global__ void applyKernel(Views views, long count, Op op) {
  const long threads = static_cast<long>(gridDim.x) * blockDim.x;
  for (long i = static_cast<long>(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += threads)
    visit<Op, T...>(op, views.of, views.backward ? count - 1 - i : i);
}

template <typename Op, typename... T>
void launch(const Views &views, long count, const void *op, cudaStream_t stream) {
  const long threads = views.serial ? 1 : 128;
  const long blocks = views.serial ? 1 : THCCeilDiv(count, threads);
  applyKernel<Op, T...><<<blocks, threads, 0, stream>>>(views, count, *static_cast<const Op *>(op));
}
#else
template <typename Op, typename... T>
void launch(const Views &views, long count, const void *op, cudaStream_t stream);
#endif

template <typename... T, typename Op, int Arity>
bool applyAs(THCState *state, const Op &op, const Operand (&operands)[Arity]) {
  return apply(state, operands, Arity, &op, launch<Op, T...>);
}

template <typename Tensor>
using Element = std::remove_pointer_t<decltype(Tensor::storage->data)>;

/// Keeps an overload for explicit element types away from explicit tensor types.
template <typename T, typename Tensor>
using IfElement = typename std::enable_if<!std::is_same<T, Tensor>::value, bool>::type;

} // namespace thc_reference

// 2016-2017: the element types follow from the tensors.

template <typename TensorA, typename Op>
bool THC_pointwiseApply1(THCState *state, TensorA *a, const Op &op,
                         TensorArgType aType = ReadWrite) {
  return thc_reference::applyAs<thc_reference::Element<TensorA>>(
      state, op, {thc_reference::operand(a, aType)});
}

template <typename TensorA, typename TensorB, typename Op>
bool THC_pointwiseApply2(THCState *state, TensorA *a, TensorB *b, const Op &op,
                         TensorArgType aType = ReadWrite, TensorArgType bType = ReadOnly) {
  return thc_reference::applyAs<thc_reference::Element<TensorA>, thc_reference::Element<TensorB>>(
      state, op, {thc_reference::operand(a, aType), thc_reference::operand(b, bType)});
}

template <typename TensorA, typename TensorB, typename TensorC, typename Op>
bool THC_pointwiseApply3(THCState *state, TensorA *a, TensorB *b, TensorC *c, const Op &op,
                         TensorArgType aType = ReadWrite, TensorArgType bType = ReadOnly,
                         TensorArgType cType = ReadOnly) {
  return thc_reference::applyAs<thc_reference::Element<TensorA>, thc_reference::Element<TensorB>,
                                thc_reference::Element<TensorC>>(
      state, op,
      {thc_reference::operand(a, aType), thc_reference::operand(b, bType),
       thc_reference::operand(c, cType)});
}

// From 2018: the caller names the element types.

template <typename A, typename TensorA, typename Op>
thc_reference::IfElement<A, TensorA> THC_pointwiseApply1(THCState *state, TensorA *a, const Op &op,
                                                         TensorArgType aType = ReadWrite) {
  return thc_reference::applyAs<A>(state, op, {thc_reference::operand(a, aType)});
}

template <typename A, typename B, typename TensorA, typename TensorB, typename Op>
thc_reference::IfElement<A, TensorA>
THC_pointwiseApply2(THCState *state, TensorA *a, TensorB *b, const Op &op,
                    TensorArgType aType = ReadWrite, TensorArgType bType = ReadOnly) {
  return thc_reference::applyAs<A, B>(
      state, op, {thc_reference::operand(a, aType), thc_reference::operand(b, bType)});
}

template <typename A, typename B, typename C, typename TensorA, typename TensorB, typename TensorC,
          typename Op>
thc_reference::IfElement<A, TensorA>
THC_pointwiseApply3(THCState *state, TensorA *a, TensorB *b, TensorC *c, const Op &op,
                    TensorArgType aType = ReadWrite, TensorArgType bType = ReadOnly,
                    TensorArgType cType = ReadOnly) {
  return thc_reference::applyAs<A, B, C>(state, op,
                                         {thc_reference::operand(a, aType),
                                          thc_reference::operand(b, bType),
                                          thc_reference::operand(c, cType)});
}

// 2015: float only.

template <typename Op>
bool THCudaTensor_pointwiseApply1(THCState *state, THCudaTensor *a, const Op &op,
                                  TensorArgType aType = ReadWrite) {
  return THC_pointwiseApply1(state, a, op, aType);
}

template <typename Op>
bool THCudaTensor_pointwiseApply2(THCState *state, THCudaTensor *a, THCudaTensor *b, const Op &op,
                                  TensorArgType aType = ReadWrite, TensorArgType bType = ReadOnly) {
  return THC_pointwiseApply2(state, a, b, op, aType, bType);
}

template <typename Op>
bool THCudaTensor_pointwiseApply3(THCState *state, THCudaTensor *a, THCudaTensor *b,
                                  THCudaTensor *c, const Op &op, TensorArgType aType = ReadWrite,
                                  TensorArgType bType = ReadOnly, TensorArgType cType = ReadOnly) {
  return THC_pointwiseApply3(state, a, b, c, op, aType, bType, cType);
}

inline dim3 getApplyBlock() { return {THC_APPLY_THREADS_PER_BLOCK}; }

inline bool getApplyGrid(THCState *, ptrdiff_t count, dim3 &grid) {
  grid = dim3(THCCeilDiv<ptrdiff_t>(count, THC_APPLY_THREADS_PER_BLOCK));
  return true;
}
