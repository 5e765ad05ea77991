// Includes TH_GENERIC_FILE for the type that is defined, and then forgets the type.
#ifndef TH_GENERIC_FILE
#error "Define TH_GENERIC_FILE before including a THGenerate header"
#endif

#include TH_GENERIC_FILE

#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef TH_CONVERT_REAL_TO_ACCREAL
#undef TH_CONVERT_ACCREAL_TO_REAL
#undef THInf

#ifndef TH_REFERENCE_MORE_TYPES
#undef TH_GENERIC_FILE
#endif
