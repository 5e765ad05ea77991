// Includes THC_GENERIC_FILE for the type that is defined, and then forgets the type.
#ifndef THC_GENERIC_FILE
#error "Define THC_GENERIC_FILE before including a THCGenerate header"
#endif

#include THC_GENERIC_FILE

#undef real
#undef scalar_t
#undef accreal
#undef Real
#undef CReal

#ifndef THC_REFERENCE_MORE_TYPES
#undef THC_GENERIC_FILE
#endif
