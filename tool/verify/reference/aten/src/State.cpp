// THCState inside PyTorch: its streams, handles and memory are PyTorch's own.
#include "THC.h"

#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>

namespace thc_reference {
THCState *globalState() {
  static THCState only;
  return &only;
}
} // namespace thc_reference

/// PyTorch's bindings exported this, and extensions declare it `extern`.
THCState *state = thc_reference::globalState();

int THCState_getNumDevices(THCState *) { return c10::cuda::device_count(); }

cudaDeviceProp *THCState_getCurrentDeviceProperties(THCState *) {
  return at::cuda::getCurrentDeviceProperties();
}

cudaDeviceProp *THCState_getDeviceProperties(THCState *, int device) {
  return at::cuda::getDeviceProperties(static_cast<c10::DeviceIndex>(device));
}

cudaStream_t THCState_getCurrentStream(THCState *) { return c10::cuda::getCurrentCUDAStream(); }

cudaStream_t THCState_getCurrentStreamOnDevice(THCState *, int device) {
  return c10::cuda::getCurrentCUDAStream(static_cast<c10::DeviceIndex>(device));
}

cublasHandle_t THCState_getCurrentBlasHandle(THCState *) {
  cublasHandle_t handle = at::cuda::getCurrentCUDABlasHandle();
  // THC knew no TF32. PyTorch sets the mode again whenever it hands the handle out.
  THCublasCheck(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  return handle;
}

void *THCudaMalloc(THCState *, size_t bytes) {
  return c10::cuda::CUDACachingAllocator::raw_alloc(bytes);
}

cudaError_t THCudaMalloc(THCState *state, void **block, size_t bytes) {
  *block = THCudaMalloc(state, bytes);
  return cudaSuccess;
}

cudaError_t THCudaFree(THCState *, void *block) {
  c10::cuda::CUDACachingAllocator::raw_delete(block);
  return cudaSuccess;
}
