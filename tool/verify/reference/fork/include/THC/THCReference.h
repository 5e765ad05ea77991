// THC's errors, state and tensors from 2018 on, when a THCTensor was ATen's TensorImpl.
#pragma once

#include <ATen/ATen.h>
#include <TH/THHalf.h>

#include <cstdio>

#define THC_API
#define TH_CONCAT_EXPANDED(a, b, c, d) a##b##c##d
#define TH_CONCAT_4(a, b, c, d) TH_CONCAT_EXPANDED(a, b, c, d)
#define TH_CONCAT_2(a, b) TH_CONCAT_4(a, b, , )
#define THCTensor_(name) TH_CONCAT_4(TH, CReal, Tensor_, name)
#define THTensor_(name) TH_CONCAT_4(TH, CReal, Tensor_, name)
#define THNN_(name) TH_CONCAT_4(THNN_, CReal, name, )

template <class... Values>
[[noreturn]] void THError(const char *format, Values... values) {
  char message[512];
  snprintf(message, sizeof message, format, values...);
  AT_ERROR(message);
}

#define THArgCheck(condition, position, ...) ((condition) ? void() : THError(__VA_ARGS__))
#define THAssertMsg(condition, ...) THArgCheck(condition, 0, __VA_ARGS__)
#define THAssert AT_ASSERT
#define THCAssertSameGPU AT_ASSERT
#define THCudaCheck AT_CUDA_CHECK
#define CUTORCH_DIM_WARNING "too many dimensions"

using THCTensor = at::TensorImpl;

inline cudaStream_t THCState_getCurrentStream(THCState *) { return at::currentStream(); }
inline cudaStream_t THCState_getCurrentStreamOnDevice(THCState *, int) {
  return at::currentStream();
}
inline bool THCState_getPeerToPeerAccess(THCState *, int, int) { return true; }

inline at::Tensor THTensor_wrap(THCTensor *tensor) {
  return at::Tensor(tensor->shared_from_this());
}
inline ptrdiff_t THCTensor_nElement(THCState *, THCTensor *tensor) { return tensor->numel(); }
inline int THCTensor_getDevice(THCState *, THCTensor *) { return 0; }
inline int THCTensor_nDimensionLegacyAll(THCState *, THCTensor *tensor) {
  return tensor->numel() == 0 ? 0 : std::max(static_cast<int>(tensor->dim()), 1);
}
inline void THCTensor_resizeAs(THCState *, THCTensor *tensor, THCTensor *model) {
  tensor->resize(model->shape);
}
inline void THCTensor_free(THCState *, THCTensor *tensor) {
  const auto last = std::move(tensor->owner);
}

// Only a copy between two devices needs these.
inline THCTensor *THCTensor_new(THCState *, caffe2::TypeMeta) { THError("there is one device"); }
template <class T>
THCTensor *THCTensor_newContiguous(THCState *, THCTensor *) {
  THError("there is one device");
}
template <class T>
void THCTensor_freeCopyTo(THCState *, THCTensor *, THCTensor *) {
  THError("there is one device");
}

// NOLINTBEGIN(bugprone-macro-parentheses): Name is a type.
#define THC_REFERENCE_TYPE(Name, T)                                                                \
  using Name = THCTensor;                                                                          \
  inline ptrdiff_t Name##_nElement(THCState *, Name *tensor) { return tensor->numel(); }           \
  inline ptrdiff_t Name##_nElement(Name *tensor) { return tensor->numel(); }                       \
  inline int Name##_checkGPU(THCState *, unsigned, ...) { return 1; }                              \
  inline int Name##_isSameSizeAs(THCState *, Name *a, Name *b) { return a->shape == b->shape; }    \
  inline void Name##_resizeAs(THCState *, Name *tensor, Name *as) { tensor->resize(as->shape); }   \
  inline void Name##_set(THCState *, Name *tensor, Name *source) { tensor->view(*source); }        \
  inline void Name##_free(THCState *state, Name *tensor) { THCTensor_free(state, tensor); }        \
  inline Name *Name##_newWithSize(THCState *, const at::IntArrayRef &sizes,                        \
                                  const at::IntArrayRef &) {                                       \
    return at::empty(sizes, {at::ScalarType::Make<T>()}).unsafeReleaseTensorImpl();                \
  }
// NOLINTEND(bugprone-macro-parentheses)

THC_REFERENCE_TYPE(THCudaBoolTensor, bool)
THC_REFERENCE_TYPE(THCudaByteTensor, uint8_t)
THC_REFERENCE_TYPE(THCudaCharTensor, int8_t)
THC_REFERENCE_TYPE(THCudaShortTensor, int16_t)
THC_REFERENCE_TYPE(THCudaIntTensor, int32_t)
THC_REFERENCE_TYPE(THCudaLongTensor, int64_t)
THC_REFERENCE_TYPE(THCudaHalfTensor, at::Half)
THC_REFERENCE_TYPE(THCudaTensor, float)
THC_REFERENCE_TYPE(THCudaDoubleTensor, double)
THC_REFERENCE_TYPE(THCudaBFloat16Tensor, at::BFloat16)
#undef THC_REFERENCE_TYPE

inline uint8_t THCudaByteTensor_minall(THCState *, THCTensor *tensor) {
  return THTensor_wrap(tensor).min().value;
}
