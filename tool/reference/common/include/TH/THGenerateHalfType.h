// Includes TH_GENERIC_FILE for Half. Its element type is `real` until 2018, then `scalar_t`.
#ifndef TH_GENERIC_FILE
#error "Define TH_GENERIC_FILE before including THGenerateHalfType.h"
#endif

#include "THHalf.h"

#define real THHalf
#define scalar_t THHalf
#define accreal float
#define Real Half
#define TH_CONVERT_REAL_TO_ACCREAL(value) TH_half2float(value)
#define TH_CONVERT_ACCREAL_TO_REAL(value) TH_float2half(value)
#define THInf TH_HALF_BITS_TO_LITERAL(TH_HALF_INF)
#define TH_REAL_IS_HALF
#include TH_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef TH_CONVERT_REAL_TO_ACCREAL
#undef TH_CONVERT_ACCREAL_TO_REAL
#undef THInf
#undef TH_REAL_IS_HALF

#ifndef TH_REFERENCE_MORE_TYPES
#undef TH_GENERIC_FILE
#endif
