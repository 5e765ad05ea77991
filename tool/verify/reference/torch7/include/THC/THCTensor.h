// Device tensors and their functions.
#pragma once

#include "THCStorage.h"
#include "THTensor.h"

#define THCTensor TH_CONCAT_3(TH, CReal, Tensor)
#define THCTensor_(NAME) TH_CONCAT_4(TH, CReal, Tensor_, NAME)

#define THC_DESC_BUFF_LEN TH_DESC_BUFF_LEN
// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THCDescBuff {
  char str[THC_DESC_BUFF_LEN];
} THCDescBuff;

// Expands F(Real, tensor struct) for every element type.
#define THC_REFERENCE_EACH_TENSOR(F)                                                               \
  F(Byte, THCudaByteTensor)                                                                        \
  F(Char, THCudaCharTensor)                                                                        \
  F(Short, THCudaShortTensor)                                                                      \
  F(Int, THCudaIntTensor)                                                                          \
  F(Long, THCudaLongTensor)                                                                        \
  F(Half, THCudaHalfTensor) F(Float, THCudaTensor) F(Double, THCudaDoubleTensor)

#define TH_REFERENCE_DECLARE(Type, Tensor) struct Tensor;
THC_REFERENCE_EACH_TENSOR(TH_REFERENCE_DECLARE)
#undef TH_REFERENCE_DECLARE

#define TH_TENSOR THCTensor
#define TH_STORAGE THCStorage
#define TH_MASK struct THCudaByteTensor
#define TH_INDICES struct THCudaLongTensor
#define TH_FUNCTION(NAME, ...) THCTensor_(NAME)(THCState * state, __VA_ARGS__)

#define THC_GENERIC_FILE "generic/THCTensor.h"
#include "THCGenerateAllTypes.h"

#undef TH_TENSOR
#undef TH_STORAGE
#undef TH_MASK
#undef TH_INDICES
#undef TH_FUNCTION
