// Includes TH_GENERIC_FILE for Char. Its element type is `real` until 2018, then `scalar_t`.
#include "THGeneral.h"

#define real TH_REFERENCE_CHAR
#define scalar_t TH_REFERENCE_CHAR
#define accreal long
#define Real Char
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf CHAR_MAX
#define TH_REAL_IS_CHAR
#include "THInstantiate.h"
#undef TH_REAL_IS_CHAR
