// The warp helpers live on in ATen under the same names.
#pragma once

#ifdef __CUDACC__
#include <ATen/cuda/DeviceUtils.cuh>
#endif
#include <c10/macros/Macros.h>

template <typename T>
C10_HOST_DEVICE T THCCeilDiv(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

template <typename T>
C10_HOST_DEVICE T THCRoundUp(T value, T multiple) {
  return THCCeilDiv(value, multiple) * multiple;
}
