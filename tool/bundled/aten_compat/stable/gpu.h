// PyTorch's CUDA streams, memory and error checks, on its stable ABI.
#pragma once

#include "aten.h"

#include <torch/csrc/stable/macros.h>

#include <cuda.h>
#include <cuda_runtime.h>

// PyTorch declares these under USE_CUDA, which may mean something else to the code of this tree.
extern "C" {
AOTI_TORCH_EXPORT AOTITorchError aoti_torch_get_current_cuda_stream(int32_t, void **);
AOTI_TORCH_EXPORT AOTITorchError aoti_torch_cuda_caching_allocator_raw_alloc(uint64_t, void **);
AOTI_TORCH_EXPORT AOTITorchError aoti_torch_cuda_caching_allocator_raw_delete(void *);
AOTI_TORCH_EXPORT AOTITorchError torch_get_current_cuda_blas_handle(void **);
AOTI_TORCH_EXPORT AOTITorchError torch_c10_cuda_check_msg(int32_t, const char *, const char *,
                                                          uint32_t, bool, char **);
AOTI_TORCH_EXPORT void torch_c10_cuda_free_error_msg(char *);
}

namespace aten::cuda {

inline cudaStream_t current_stream(int device = -1) {
  void *stream = nullptr;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(device, &stream));
  return static_cast<cudaStream_t>(stream);
}

/// PyTorch sets CUDA up when it makes its first tensor there.
inline void initialize() { torch::stable::empty({0}, ScalarType::Byte, {}, DeviceType::CUDA); }

/// From PyTorch's caching allocator, for the current stream.
inline void *raw_alloc(size_t bytes) {
  void *block = nullptr;
  TORCH_ERROR_CODE_CHECK(aoti_torch_cuda_caching_allocator_raw_alloc(bytes, &block));
  return block;
}

inline void raw_delete(void *block) {
  TORCH_ERROR_CODE_CHECK(aoti_torch_cuda_caching_allocator_raw_delete(block));
}

/// By default, the current device's.
inline cudaDeviceProp *device_properties(int device = -1) {
  static std::vector<cudaDeviceProp> all = [] {
    int count = 0;
    STD_CUDA_CHECK(cudaGetDeviceCount(&count));
    std::vector<cudaDeviceProp> found(count);
    for (int i = 0; i < count; ++i)
      STD_CUDA_CHECK(cudaGetDeviceProperties(&found[i], i));
    return found;
  }();
  return &all.at(device < 0 ? torch::stable::accelerator::getCurrentDeviceIndex() : device);
}

} // namespace aten::cuda
