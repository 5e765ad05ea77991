// Includes TH_GENERIC_FILE for Float. Its element type is `real` until 2018, then `scalar_t`.
#ifndef TH_GENERIC_FILE
#error "Define TH_GENERIC_FILE before including THGenerateFloatType.h"
#endif

#define real float
#define scalar_t float
#define accreal double
#define Real Float
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf FLT_MAX
#define TH_REAL_IS_FLOAT
#include TH_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef TH_CONVERT_REAL_TO_ACCREAL
#undef TH_CONVERT_ACCREAL_TO_REAL
#undef THInf
#undef TH_REAL_IS_FLOAT

#ifndef TH_REFERENCE_MORE_TYPES
#undef TH_GENERIC_FILE
#endif
