// Includes THC_GENERIC_FILE for Char. Its element type is `real` until 2018, then `scalar_t`.
#include "THGeneral.h"

#define real TH_REFERENCE_CHAR
#define scalar_t TH_REFERENCE_CHAR
#define accreal long
#define Real Char
#define CReal CudaChar
#define THC_REAL_IS_CHAR
#include "THCInstantiate.h"
#undef THC_REAL_IS_CHAR
