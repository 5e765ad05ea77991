// Includes THC_GENERIC_FILE once for each floating type.
#define THC_REFERENCE_MORE_TYPES

#include "THCGenerateHalfType.h"

#include "THCGenerateFloatType.h"

#include "THCGenerateDoubleType.h"

#undef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
