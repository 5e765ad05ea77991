// Includes TH_GENERIC_FILE for Double. Its element type is `real` until 2018, then `scalar_t`.
#define real double
#define scalar_t double
#define accreal double
#define Real Double
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf DBL_MAX
#define TH_REAL_IS_DOUBLE
#include "THInstantiate.h"
#undef TH_REAL_IS_DOUBLE
