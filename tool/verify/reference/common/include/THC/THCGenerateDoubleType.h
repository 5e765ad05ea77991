// Includes THC_GENERIC_FILE for Double. Its element type is `real` until 2018, then `scalar_t`.
#define real double
#define scalar_t double
#define accreal double
#define Real Double
#define CReal CudaDouble
#define THC_REAL_IS_DOUBLE
#include "THCInstantiate.h"
#undef THC_REAL_IS_DOUBLE
