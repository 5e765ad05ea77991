// Includes TH_GENERIC_FILE for Short. Its element type is `real` until 2018, then `scalar_t`.
#define real short
#define scalar_t short
#define accreal long
#define Real Short
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf SHRT_MAX
#define TH_REAL_IS_SHORT
#include "THInstantiate.h"
#undef TH_REAL_IS_SHORT
