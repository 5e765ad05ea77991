// memcmp for a GPU's memory. The GPU reads the host's bytes where they are, so nothing is copied.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

namespace {

constexpr size_t Threads = 256, MostBlocks = 1024;

template <typename Word>
__global__ void mark(const Word *a, const Word *b, size_t count, int *differs) {
  const size_t step = static_cast<size_t>(gridDim.x) * blockDim.x;
  for (size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += step)
    if (a[i] != b[i]) {
      *differs = 1;
      return;
    }
}

template <typename Word>
void compare(const void *a, const void *b, size_t bytes, int *differs) {
  const size_t count = bytes / sizeof(Word);
  mark<<<std::min(count / Threads + 1, MostBlocks), Threads>>>(
      static_cast<const Word *>(a), static_cast<const Word *>(b), count, differs);
}

} // namespace

/// Also true if it cannot tell: the host's bytes must be pinned, and the others on the current GPU.
extern "C" int thcm_differs(const void *onDevice, void *onHost, size_t bytes) {
  static int *const differs = [] {
    int *flag = nullptr;
    cudaMallocHost(&flag, sizeof(int));
    return flag;
  }();
  void *mapped = nullptr;
  int current = 0;
  cudaPointerAttributes place{};
  const bool canTell = differs && cudaHostGetDevicePointer(&mapped, onHost, 0) == cudaSuccess &&
                       cudaGetDevice(&current) == cudaSuccess &&
                       cudaPointerGetAttributes(&place, onDevice) == cudaSuccess &&
                       place.device == current;
  if (canTell) {
    *differs = 0;
    const uintptr_t bits =
        reinterpret_cast<uintptr_t>(onDevice) | reinterpret_cast<uintptr_t>(mapped) | bytes;
    (bits % sizeof(uint64_t) == 0   ? compare<uint64_t>
     : bits % sizeof(uint32_t) == 0 ? compare<uint32_t>
                                    : compare<uint8_t>)(onDevice, mapped, bytes, differs);
    cudaDeviceSynchronize();
  }
  // No side is to find an error that was made here.
  return cudaGetLastError() != cudaSuccess || !canTell || *differs;
}
