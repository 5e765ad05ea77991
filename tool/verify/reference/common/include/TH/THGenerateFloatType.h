// Includes TH_GENERIC_FILE for Float. Its element type is `real` until 2018, then `scalar_t`.
#define real float
#define scalar_t float
#define accreal double
#define Real Float
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf FLT_MAX
#define TH_REAL_IS_FLOAT
#include "THInstantiate.h"
#undef TH_REAL_IS_FLOAT
