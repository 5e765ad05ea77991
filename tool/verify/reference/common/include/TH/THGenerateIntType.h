// Includes TH_GENERIC_FILE for Int. Its element type is `real` until 2018, then `scalar_t`.
#define real int
#define scalar_t int
#define accreal long
#define Real Int
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf INT_MAX
#define TH_REAL_IS_INT
#include "THInstantiate.h"
#undef TH_REAL_IS_INT
