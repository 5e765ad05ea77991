// What thcm_verify/native.py asks of the reference THC, the probes and PyTorch's allocator.
#include "Probe.h"
#include "Reference.h"
#include "THC.h"
#include "Watch.h"

#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>

#include <vector>

using thc_reference::trace;

namespace {
std::vector<const void *> deviceHits;
}

extern "C" {

/// Probes.cpp has the same limit.
unsigned char thcm_hits[1 << 20];

int thcm_add_device_hits(const void *symbol) {
  deviceHits.push_back(symbol);
  return 0;
}

/// Moves the marks that device code has left into thcm_hits.
void thcm_collect_device_hits(size_t count) {
  std::vector<unsigned char> marks(count);
  const std::vector<unsigned char> none(count);
  for (const void *symbol : deviceHits) {
    if (cudaMemcpyFromSymbol(marks.data(), symbol, count, 0, cudaMemcpyDeviceToHost) !=
            cudaSuccess ||
        marks == none)
      continue;
    for (size_t i = 0; i < count; ++i)
      thcm_hits[i] |= marks[i];
    cudaMemcpyToSymbol(symbol, none.data(), count, 0, cudaMemcpyHostToDevice);
  }
}

void thcm_clear_trace() { trace = {}; }
int thcm_extra_waits() { return trace.ownWaits - trace.thcWaits; }
int thcm_rounded() { return trace.rounded; }
const char *thcm_message() { return trace.message.c_str(); }

/// From now on, what the caching allocator hands out during a call is filled first.
void thcm_fill_fresh_memory() {
  c10::cuda::CUDACachingAllocator::attachAllocatorTraceTracker([](const auto &entry) {
    if (const int fill = thcm_watch()->fill; fill >= 0 && entry.action_ == entry.ALLOC)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      cudaMemsetAsync(reinterpret_cast<void *>(entry.addr_), fill, entry.size_,
                      static_cast<cudaStream_t>(entry.stream_));
  });
}

/// Waits for the device. Returns the error that is left, if any, and whether it is for good.
const char *thcm_settle(int *isFatal) {
  const cudaError_t pending = cudaGetLastError();
  const cudaError_t fatal = cudaDeviceSynchronize();
  *isFatal = fatal != cudaSuccess;
  const cudaError_t status = *isFatal ? fatal : pending;
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

/// Unlike PyTorch's streams it is ordered with the default one, so a stray launch does not race.
void *thcm_new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

void *thcm_stream() { return THCState_getCurrentStream(nullptr); }

/// To, from or within a device, on its current stream.
cudaError_t thcm_copy(void *to, const void *from, size_t bytes, int device) {
  const c10::cuda::CUDAGuard guard(static_cast<c10::DeviceIndex>(device));
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, THCState_getCurrentStream(nullptr));
}
}
