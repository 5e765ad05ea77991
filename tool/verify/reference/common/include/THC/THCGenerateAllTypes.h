// Includes THC_GENERIC_FILE once for every element type.
#define THC_REFERENCE_MORE_TYPES

#include "THCGenerateByteType.h"

#include "THCGenerateCharType.h"

#include "THCGenerateShortType.h"

#include "THCGenerateIntType.h"

#include "THCGenerateLongType.h"

#include "THCGenerateHalfType.h"

#include "THCGenerateFloatType.h"

#include "THCGenerateDoubleType.h"

#undef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
