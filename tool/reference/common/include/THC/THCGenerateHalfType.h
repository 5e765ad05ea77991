// Includes THC_GENERIC_FILE for Half. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateHalfType.h"
#endif

#include "THCHalf.h"

#define real THC_REFERENCE_HALF
#define scalar_t THC_REFERENCE_HALF
#define accreal float
#define Real Half
#define CReal CudaHalf
#define THC_REAL_IS_HALF
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_HALF

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
