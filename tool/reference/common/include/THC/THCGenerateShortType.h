// Includes THC_GENERIC_FILE for Short. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateShortType.h"
#endif

#define real short
#define scalar_t short
#define accreal long
#define Real Short
#define CReal CudaShort
#define THC_REAL_IS_SHORT
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_SHORT

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
