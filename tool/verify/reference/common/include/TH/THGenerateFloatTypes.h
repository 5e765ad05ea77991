// Includes TH_GENERIC_FILE once for each floating type but Half.
#define TH_REFERENCE_MORE_TYPES

#include "THGenerateFloatType.h"

#include "THGenerateDoubleType.h"

#undef TH_REFERENCE_MORE_TYPES
#undef TH_GENERIC_FILE
