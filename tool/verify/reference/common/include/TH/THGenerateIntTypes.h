// Includes TH_GENERIC_FILE once for each integer type.
#define TH_REFERENCE_MORE_TYPES

#include "THGenerateByteType.h"

#include "THGenerateCharType.h"

#include "THGenerateShortType.h"

#include "THGenerateIntType.h"

#include "THGenerateLongType.h"

#undef TH_REFERENCE_MORE_TYPES
#undef TH_GENERIC_FILE
