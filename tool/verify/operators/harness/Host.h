// What THC's numerics take from nvcc, for a host compiler (--device cpu).
#pragma once

#include "host/Intrinsics.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): CUDA's name
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
// These are declared only: a test that reaches one does not link.
float erfinvf(float);
double erfinv(double);
