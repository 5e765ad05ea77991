// Includes THC_GENERIC_FILE for Half. Its element type is `real` until 2018, then `scalar_t`.
#include "THCHalf.h"

#define real THC_REFERENCE_HALF
#define scalar_t THC_REFERENCE_HALF
#define accreal float
#define Real Half
#define CReal CudaHalf
#define THC_REAL_IS_HALF
#include "THCInstantiate.h"
#undef THC_REAL_IS_HALF
