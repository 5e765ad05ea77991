// Includes THC_GENERIC_FILE for Int. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateIntType.h"
#endif

#define real int
#define scalar_t int
#define accreal long
#define Real Int
#define CReal CudaInt
#define THC_REAL_IS_INT
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_INT

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
