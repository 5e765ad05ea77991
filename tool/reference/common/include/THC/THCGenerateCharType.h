// Includes THC_GENERIC_FILE for Char. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateCharType.h"
#endif

#include "THGeneral.h"

#define real TH_REFERENCE_CHAR
#define scalar_t TH_REFERENCE_CHAR
#define accreal long
#define Real Char
#define CReal CudaChar
#define THC_REAL_IS_CHAR
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_CHAR

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
