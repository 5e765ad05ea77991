// Includes TH_GENERIC_FILE for Half. Its element type is `real` until 2018, then `scalar_t`.
#include "THHalf.h"

#define real THHalf
#define scalar_t THHalf
#define accreal float
#define Real Half
#define TH_CONVERT_REAL_TO_ACCREAL(value) TH_half2float(value)
#define TH_CONVERT_ACCREAL_TO_REAL(value) TH_float2half(value)
#define THInf TH_HALF_BITS_TO_LITERAL(TH_HALF_INF)
#define TH_REAL_IS_HALF
#include "THInstantiate.h"
#undef TH_REAL_IS_HALF
