// Host tensors. They have THC's functions without the leading state.
#pragma once

#include "THRandom.h"
#include "THStorage.h"
#include "THTensorApply.h"
#include "THTensorDimApply.h"

#define THTensor TH_CONCAT_3(TH, Real, Tensor)
#define THTensor_(NAME) TH_CONCAT_4(TH, Real, Tensor_, NAME)
#define TH_TENSOR_REFCOUNTED 1

// A trailing parameter that older callers do not pass.
#ifdef __cplusplus
#define TH_REFERENCE_DEFAULT(value) = (value)
#else
#define TH_REFERENCE_DEFAULT(value)
#endif

// The generic files below declare TH's tensor functions here, and THC's from THCTensor.h.
#define TH_TENSOR THTensor
#define TH_STORAGE THStorage
#define TH_MASK struct THByteTensor
#define TH_INDICES struct THLongTensor
#define TH_FUNCTION(NAME, ...) THTensor_(NAME)(__VA_ARGS__)

#define TH_GENERIC_FILE "generic/THTensor.h"
#include "THGenerateAllTypes.h"
#define TH_GENERIC_FILE "generic/THTensor.h"
#include "THGenerateHalfType.h"

#undef TH_TENSOR
#undef TH_STORAGE
#undef TH_MASK
#undef TH_INDICES
#undef TH_FUNCTION

#define THTensor_fastGet1d(t, i) ((t)->storage->data[(t)->storageOffset + (i) * (t)->stride[0]])
#define THTensor_fastGet2d(t, i, j) ((&THTensor_fastGet1d(t, i))[(j) * (t)->stride[1]])
#define THTensor_fastGet3d(t, i, j, k) ((&THTensor_fastGet2d(t, i, j))[(k) * (t)->stride[2]])
#define THTensor_fastGet4d(t, i, j, k, l) ((&THTensor_fastGet3d(t, i, j, k))[(l) * (t)->stride[3]])
#define THTensor_fastSet1d(t, i, value) (THTensor_fastGet1d(t, i) = (value))
#define THTensor_fastSet2d(t, i, j, value) (THTensor_fastGet2d(t, i, j) = (value))
#define THTensor_fastSet3d(t, i, j, k, value) (THTensor_fastGet3d(t, i, j, k) = (value))
#define THTensor_fastSet4d(t, i, j, k, l, value) (THTensor_fastGet4d(t, i, j, k, l) = (value))
