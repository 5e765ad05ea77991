// Includes TH_GENERIC_FILE once for every element type but Half.
#define TH_REFERENCE_MORE_TYPES

#include "THGenerateByteType.h"

#include "THGenerateCharType.h"

#include "THGenerateShortType.h"

#include "THGenerateIntType.h"

#include "THGenerateLongType.h"

#include "THGenerateFloatType.h"

#include "THGenerateDoubleType.h"

#undef TH_REFERENCE_MORE_TYPES
#undef TH_GENERIC_FILE
