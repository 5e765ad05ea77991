// Includes THC_REFERENCE_HOST_FILE for each of TH's types, with THC's names turned into TH's. The
// two have the same functions, but for THC's leading state.
#undef THCTensor
#undef THCTensor_
#undef THCStorage
#undef THCStorage_
#define THCTensor THTensor
#define THCStorage THStorage
#define THCDescBuff THDescBuff
#define THC_REFERENCE_WITHOUT_STATE(state, ...) (__VA_ARGS__)
#define THCTensor_(NAME) THTensor_(NAME) THC_REFERENCE_WITHOUT_STATE
#define THCStorage_(NAME) THStorage_(NAME) THC_REFERENCE_WITHOUT_STATE
// TH sums floats as doubles.
#undef THC_REFERENCE_TOTAL
#define THC_REFERENCE_TOTAL std::conditional_t<std::is_integral_v<real>, long, double>

static constexpr THCState *state = thc_reference::hostState;

#define THC_GENERIC_FILE THC_REFERENCE_HOST_FILE
#define THC_REFERENCE_MORE_TYPES
#include "THCGenerateByteType.h"
#include "THCGenerateCharType.h"
#include "THCGenerateDoubleType.h"
#include "THCGenerateFloatType.h"
#include "THCGenerateIntType.h"
#include "THCGenerateLongType.h"
#include "THCGenerateShortType.h"
#undef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
