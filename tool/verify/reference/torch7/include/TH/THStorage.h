// Reference-counted host memory. THLongStorage doubles as a list of sizes.
#pragma once

#include "THAllocator.h"
#include "THGeneral.h"

#define THStorage TH_CONCAT_3(TH, Real, Storage)
#define THStorage_(NAME) TH_CONCAT_4(TH, Real, Storage_, NAME)

#define TH_STORAGE_GET(storage, index) ((storage)->data[(index)])
#define TH_STORAGE_SET(storage, index, value) ((storage)->data[(index)] = (value))
#define TH_STORAGE_REFCOUNTED 1
#define TH_STORAGE_RESIZABLE 2
#define TH_STORAGE_FREEMEM 4
#define TH_STORAGE_VIEW 8

// Expands F(Real) for every element type, for the functions that pair one type with another.
#define TH_REFERENCE_EACH_TYPE(F) F(Byte) F(Char) F(Short) F(Int) F(Long) F(Half) F(Float) F(Double)

#define TH_REFERENCE_DECLARE(Type)                                                                 \
  struct TH##Type##Storage;                                                                        \
  struct TH##Type##Tensor;
TH_REFERENCE_EACH_TYPE(TH_REFERENCE_DECLARE)
#undef TH_REFERENCE_DECLARE

#define TH_GENERIC_FILE "generic/THStorage.h"
#include "THGenerateAllTypes.h"
#define TH_GENERIC_FILE "generic/THStorage.h"
#include "THGenerateHalfType.h"

TH_API THDescBuff THLongStorage_sizeDesc(const THLongStorage *sizes);
TH_API THLongStorage *THLongStorage_newInferSize(THLongStorage *sizes, ptrdiff_t count);
TH_API int THLongStorage_inferSize2(THLongStorage *out, long *sizesA, long dimsA, long *sizesB,
                                    long dimsB, char *error, int errorLength);
TH_API int THLongStorage_inferSizeN(THLongStorage *out, int count, long **sizes, long *dims,
                                    char *error, int errorLength);
TH_API int THLongStorage_inferExpandGeometry(long *sizes, long *strides, long dims,
                                             THLongStorage *wanted, long **outSizes,
                                             long **outStrides, char *error, int errorLength);
