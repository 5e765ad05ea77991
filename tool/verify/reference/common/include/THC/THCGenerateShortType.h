// Includes THC_GENERIC_FILE for Short. Its element type is `real` until 2018, then `scalar_t`.
#define real short
#define scalar_t short
#define accreal long
#define Real Short
#define CReal CudaShort
#define THC_REAL_IS_SHORT
#include "THCInstantiate.h"
#undef THC_REAL_IS_SHORT
