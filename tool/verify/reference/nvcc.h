// What nvcc gives host code in a .cu file and Clang does not. The front end reads this first.
#pragma once

#define THC_REFERENCE_MIN_MAX(Result, A, B)                                                        \
  __host__ Result min(A, B);                                                                       \
  __host__ Result max(A, B);
#define THC_REFERENCE_MIN_MAX_MIXED(Wide, Narrow)                                                  \
  THC_REFERENCE_MIN_MAX(Narrow, Narrow, Narrow)                                                    \
  THC_REFERENCE_MIN_MAX(Wide, Wide, Wide)                                                          \
  THC_REFERENCE_MIN_MAX(Wide, Narrow, Wide)                                                        \
  THC_REFERENCE_MIN_MAX(Wide, Wide, Narrow)

THC_REFERENCE_MIN_MAX_MIXED(unsigned, int)
THC_REFERENCE_MIN_MAX_MIXED(unsigned long, long)
THC_REFERENCE_MIN_MAX_MIXED(unsigned long long, long long)
THC_REFERENCE_MIN_MAX_MIXED(double, float)

#undef THC_REFERENCE_MIN_MAX_MIXED
#undef THC_REFERENCE_MIN_MAX

__host__ double rsqrt(double);
__host__ float rsqrtf(float);
