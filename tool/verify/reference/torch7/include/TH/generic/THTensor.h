// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THTensor {
  long *size;
  long *stride;
  int nDimension;
  THStorage *storage;
  ptrdiff_t storageOffset;
  int refcount;
  char flag;
} THTensor;

#include "THTensorShape.h"
#include "THTensorMath.h"

TH_API THTensor *THTensor_(new)(void);
TH_API THDescBuff THTensor_(sizeDesc)(const THTensor *self);
TH_API void THTensor_(uniform)(THTensor *self, THGenerator *generator, double low, double high);
TH_API void THTensor_(normal)(THTensor *self, THGenerator *generator, double mean,
                              double deviation);
TH_API void THTensor_(bernoulli)(THTensor *self, THGenerator *generator, double probability);
