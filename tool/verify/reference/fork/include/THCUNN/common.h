#pragma once

#include <THC/THCReference.h>

#define THCUNN_assertSameGPU(...) THAssert(THCTensor_(checkGPU)(__VA_ARGS__))
#define THCUNN_check_nElement(state, a, b) THAssert((a)->numel() == (b)->numel())
#define THCUNN_check_shape(state, a, b) THAssert((a)->shape == (b)->shape)
