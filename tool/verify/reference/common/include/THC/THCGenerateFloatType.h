// Includes THC_GENERIC_FILE for Float. Its element type is `real` until 2018, then `scalar_t`.
#define real float
#define scalar_t float
#define accreal float
#define Real Float
#define CReal Cuda
#define THC_REAL_IS_FLOAT
#include "THCInstantiate.h"
#undef THC_REAL_IS_FLOAT
