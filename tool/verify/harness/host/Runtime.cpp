// The part of the CUDA runtime that pointwise code calls, over host memory, for --device cpu.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime_api.h>
#include <stdexcept>
#include <string>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): CUDA declares these.
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; }
const char *cudaGetErrorString(cudaError_t status) {
  return status == cudaSuccess ? "no error" : "error";
}

cudaError_t cudaGetDevice(int *device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
  *properties = {};
  strcpy(properties->name, "CPU");
  properties->multiProcessorCount = 1;
  properties->maxThreadsPerBlock = 1024;
  properties->warpSize = 32;
  return cudaSuccess;
}

// A stream is only a name here: everything runs at once.
cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  *stream = reinterpret_cast<cudaStream_t>(new char);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **block, size_t bytes) {
  return posix_memalign(block, 256, bytes) == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void *block) {
  free(block);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
  memmove(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset(void *to, int value, size_t bytes) {
  memset(to, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **block, size_t bytes, cudaStream_t) {
  return cudaMalloc(block, bytes);
}
cudaError_t cudaFreeAsync(void *block, cudaStream_t) { return cudaFree(block); }
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
  return cudaMemcpy(to, from, bytes, kind);
}
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t) {
  return cudaMemset(to, value, bytes);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// What C10_CUDA_CHECK calls, in PyTorch 2.11 and in 2.16. No one header of PyTorch's declares both.
namespace c10::cuda {

struct CUDAErrorLogCapture {
  CUDAErrorLogCapture() noexcept;
};
CUDAErrorLogCapture::CUDAErrorLogCapture() noexcept = default;

void c10_cuda_check_implementation(int32_t error, const char *, const char *, uint32_t, bool) {
  if (error != cudaSuccess)
    throw std::runtime_error("CUDA error " + std::to_string(error));
}

void c10_cuda_check_implementation(int32_t error, const char *file, const char *function,
                                   uint32_t line, bool withAsserts, CUDAErrorLogCapture *) {
  c10_cuda_check_implementation(error, file, function, line, withAsserts);
}

} // namespace c10::cuda
