// Includes THC_GENERIC_FILE for Long. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateLongType.h"
#endif

#define real long
#define scalar_t long
#define accreal long
#define Real Long
#define CReal CudaLong
#define THC_REAL_IS_LONG
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_LONG

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
