// Includes TH_GENERIC_FILE for Long. Its element type is `real` until 2018, then `scalar_t`.
#ifndef TH_GENERIC_FILE
#error "Define TH_GENERIC_FILE before including THGenerateLongType.h"
#endif

#define real long
#define scalar_t long
#define accreal long
#define Real Long
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf LONG_MAX
#define TH_REAL_IS_LONG
#include TH_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef TH_CONVERT_REAL_TO_ACCREAL
#undef TH_CONVERT_ACCREAL_TO_REAL
#undef THInf
#undef TH_REAL_IS_LONG

#ifndef TH_REFERENCE_MORE_TYPES
#undef TH_GENERIC_FILE
#endif
