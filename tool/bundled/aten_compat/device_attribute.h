// The fields that CUDA 13 took out of cudaDeviceProp.
#pragma once

#include <cuda_runtime_api.h>

namespace aten_compat {

/// An attribute of the device that has these properties. It is 0 if there is no such device.
inline int device_attribute(const cudaDeviceProp &properties, cudaDeviceAttr attribute) {
  const auto of = [](int device, cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, device);
    return value;
  };
  int count = 0;
  cudaGetDeviceCount(&count);
  for (int device = 0; device < count; ++device)
    if (of(device, cudaDevAttrPciDomainId) == properties.pciDomainID &&
        of(device, cudaDevAttrPciBusId) == properties.pciBusID &&
        of(device, cudaDevAttrPciDeviceId) == properties.pciDeviceID)
      return of(device, attribute);
  return 0;
}

inline int device_attribute(const cudaDeviceProp *properties, cudaDeviceAttr attribute) {
  return device_attribute(*properties, attribute);
}

} // namespace aten_compat
