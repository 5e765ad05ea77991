// Includes THC_GENERIC_FILE for Int. Its element type is `real` until 2018, then `scalar_t`.
#define real int
#define scalar_t int
#define accreal long
#define Real Int
#define CReal CudaInt
#define THC_REAL_IS_INT
#include "THCInstantiate.h"
#undef THC_REAL_IS_INT
