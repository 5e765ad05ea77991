// Scalar functions that TH adds to <math.h>.
#pragma once

#include <math.h>

static inline double TH_sigmoid(double x) { return 1 / (1 + exp(-x)); }
static inline double TH_frac(double x) { return x - trunc(x); }
static inline double TH_rsqrt(double x) { return 1 / sqrt(x); }
static inline double TH_lerp(double from, double to, double t) { return from + t * (to - from); }
static inline float TH_sigmoidf(float x) { return 1 / (1 + expf(-x)); }
static inline float TH_fracf(float x) { return x - truncf(x); }
static inline float TH_rsqrtf(float x) { return 1 / sqrtf(x); }
static inline float TH_lerpf(float from, float to, float t) { return from + t * (to - from); }
