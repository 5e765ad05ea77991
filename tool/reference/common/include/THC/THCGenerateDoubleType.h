// Includes THC_GENERIC_FILE for Double. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateDoubleType.h"
#endif

#define real double
#define scalar_t double
#define accreal double
#define Real Double
#define CReal CudaDouble
#define THC_REAL_IS_DOUBLE
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_DOUBLE

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
