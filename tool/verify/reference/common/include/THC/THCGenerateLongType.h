// Includes THC_GENERIC_FILE for Long. Its element type is `real` until 2018, then `scalar_t`.
#define real long
#define scalar_t long
#define accreal long
#define Real Long
#define CReal CudaLong
#define THC_REAL_IS_LONG
#include "THCInstantiate.h"
#undef THC_REAL_IS_LONG
