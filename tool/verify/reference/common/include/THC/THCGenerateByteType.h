// Includes THC_GENERIC_FILE for Byte. Its element type is `real` until 2018, then `scalar_t`.
#define real unsigned char
#define scalar_t unsigned char
#define accreal long
#define Real Byte
#define CReal CudaByte
#define THC_REAL_IS_BYTE
#include "THCInstantiate.h"
#undef THC_REAL_IS_BYTE
