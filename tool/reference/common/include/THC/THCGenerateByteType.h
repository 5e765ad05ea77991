// Includes THC_GENERIC_FILE for Byte. Its element type is `real` until 2018, then `scalar_t`.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including THCGenerateByteType.h"
#endif

#define real unsigned char
#define scalar_t unsigned char
#define accreal long
#define Real Byte
#define CReal CudaByte
#define THC_REAL_IS_BYTE
#include THC_GENERIC_FILE
#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal
#undef THC_REAL_IS_BYTE

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
