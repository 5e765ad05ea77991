// Includes TH_GENERIC_FILE for Byte. Its element type is `real` until 2018, then `scalar_t`.
#define real unsigned char
#define scalar_t unsigned char
#define accreal long
#define Real Byte
#define TH_CONVERT_REAL_TO_ACCREAL(value) ((accreal)(value))
#define TH_CONVERT_ACCREAL_TO_REAL(value) ((real)(value))
#define THInf UCHAR_MAX
#define TH_REAL_IS_BYTE
#include "THInstantiate.h"
#undef TH_REAL_IS_BYTE
