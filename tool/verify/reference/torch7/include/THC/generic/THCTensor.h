// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THCTensor {
  long *size;
  long *stride;
  int nDimension;
  THCStorage *storage;
  ptrdiff_t storageOffset;
  int refcount;
  char flag;
} THCTensor;

#include "../../TH/generic/THTensorShape.h"
#include "../../TH/generic/THTensorMath.h"

THC_API THCTensor *THCTensor_(new)(THCState *state);
THC_API THCDescBuff THCTensor_(sizeDesc)(THCState *state, const THCTensor *self);
THC_API int THCTensor_(getDevice)(THCState *state, const THCTensor *self);
THC_API int THCTensor_(checkGPU)(THCState *state, unsigned count, ...);
THC_API cudaTextureObject_t THCTensor_(getTextureObject)(THCState *state, THCTensor *self);
THC_API void THCTensor_(sortKeyValueInplace)(THCState *state, THCTensor *keys,
                                             struct THCudaLongTensor *values, int dim,
                                             int descending);
THC_API void THCTensor_(indexSelect_long)(THCState *state, THCTensor *out, THCTensor *in, int dim,
                                          THLongTensor *indices);

THC_API void THCTensor_(uniform)(THCState *state, THCTensor *self, double low, double high);
THC_API void THCTensor_(normal)(THCState *state, THCTensor *self, double mean, double deviation);
THC_API void THCTensor_(bernoulli)(THCState *state, THCTensor *self, double probability);
THC_API void THCTensor_(exponential)(THCState *state, THCTensor *self, double rate);
THC_API void THCTensor_(cauchy)(THCState *state, THCTensor *self, double median, double scale);
THC_API void THCTensor_(rand)(THCState *state, THCTensor *out, THLongStorage *sizes);
THC_API void THCTensor_(randn)(THCState *state, THCTensor *out, THLongStorage *sizes);

THC_API void THCTensor_(copyCuda)(THCState *state, THCTensor *self, THCTensor *source);
THC_API void THCTensor_(copyIgnoringOverlaps)(THCState *state, THCTensor *self, THCTensor *source);
THC_API void THCTensor_(copyCPU)(THCState *state, THCTensor *self, THTensor *source);
THC_API void THCTensor_(copyAsyncCPU)(THCState *state, THCTensor *self, THTensor *source);
THC_API void THTensor_(copyCuda)(THCState *state, THTensor *self, THCTensor *source);
THC_API void THTensor_(copyAsyncCuda)(THCState *state, THTensor *self, THCTensor *source);

#define TH_REFERENCE_DECLARE(Type, Tensor)                                                         \
  THC_API void THCTensor_(copyCuda##Type)(THCState * state, THCTensor * self,                      \
                                          struct Tensor * source);                                 \
  THC_API void THTensor_(copyCuda##Type)(THCState * state, THTensor * self, struct Tensor * source);
THC_REFERENCE_EACH_TENSOR(TH_REFERENCE_DECLARE)
#undef TH_REFERENCE_DECLARE
