// Includes THC_GENERIC_FILE for Float. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateFloatType.h"
#endif

#define real float
#define scalar_t float
#define accreal float
#define Real Float
#define CReal Cuda
#define THC_REAL_IS_FLOAT
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_FLOAT

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
