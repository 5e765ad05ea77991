// A half on the host: sixteen bits with no arithmetic.
#pragma once

#include "THGeneral.h"

// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THHalf {
  unsigned short x;
} THHalf;

#define TH_HALF_BITS_TO_LITERAL(bits) {bits}
#define TH_HALF_ZERO 0x0U
#define TH_HALF_INF 0x7C00U

TH_API THHalf TH_float2half(float value);
TH_API float TH_half2float(THHalf value);
TH_API void TH_float2halfbits(float *value, unsigned short *bits);
TH_API void TH_halfbits2float(unsigned short *bits, float *value);
