// Includes TH_GENERIC_FILE for Long. Its element type is `real` until 2018, then `scalar_t`.
#define real long
#define scalar_t long
#define accreal long
#define Real Long
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf LONG_MAX
#define TH_REAL_IS_LONG
#include "THInstantiate.h"
#undef TH_REAL_IS_LONG
