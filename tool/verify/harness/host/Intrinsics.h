// What nvcc gives every .cu file and functors commonly use, for a host compiler (--device cpu).
#pragma once

#include <assert.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <type_traits>

// CUDA's min and max on floating types ignore a NaN, as fmin and fmax do.
#define THCM_EXTREMUM(name, order)                                                                 \
  template <typename A, typename B, typename T = decltype(A() + B()),                              \
            typename = std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>>>       \
  T name(A a, B b) {                                                                               \
    if constexpr (std::is_floating_point_v<T>)                                                     \
      return f##name(T(a), T(b));                                                                  \
    else                                                                                           \
      return T(a) order T(b) ? a : b;                                                              \
  }
THCM_EXTREMUM(min, <)
THCM_EXTREMUM(max, >)
#undef THCM_EXTREMUM

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float normcdff(float x) { return erfcf(-x / sqrtf(2)) / 2; }
inline float normcdf(float x) { return normcdff(x); }
inline double normcdf(double x) { return erfc(-x / sqrt(2.0)) / 2; }
// A host has neither, so a call that reaches one is reported.
float erfinvf(float);
double erfinv(double);

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
// Macros, because glibc declares these names without exporting them.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf

inline float __fdividef(float a, float b) { return a / b; }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
template <typename T>
T __ldg(const T *address) {
  return *address;
}

// Only kernels reach these, and those do not run here.
void __syncthreads();
template <typename T, typename U>
T atomicAdd(T *address, U value);
template <typename T>
T atomicCAS(T *address, T expected, T value);
// NOLINTEND(bugprone-reserved-identifier)
