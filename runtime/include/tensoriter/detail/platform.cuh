// Every use of the CUDA runtime by the header-only face, and its stand-in under TENSORITER_ON_HOST.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

#ifdef TENSORITER_ON_HOST
#define TENSORITER_DEVICE inline
#define TENSORITER_BOTH inline
#else
#define TENSORITER_DEVICE __device__ __forceinline__
#define TENSORITER_BOTH __host__ __device__ __forceinline__
#endif

#if defined(__CUDA_ARCH__) && !defined(TENSORITER_ON_HOST)
#define TENSORITER_UNROLL _Pragma("unroll")
#define TENSORITER_NO_UNROLL _Pragma("unroll 1")
#else
#define TENSORITER_UNROLL
#define TENSORITER_NO_UNROLL
#endif

#ifdef TENSORITER_ON_HOST

namespace tensoriter {
/// Defined by the program. Every call reports its stream here before it does anything else.
void host_launch_hook(cudaStream_t stream);
} // namespace tensoriter

namespace tensoriter::detail {

inline void begin_call(cudaStream_t stream) { host_launch_hook(stream); }
inline cudaError_t take_error() { return cudaSuccess; }
inline int current_device() { return 0; }
inline bool is_current_device(int /*device*/) { return true; }
inline void *allocate(size_t bytes, cudaStream_t /*stream*/) { return std::malloc(bytes); }
inline void release(void *data, cudaStream_t /*stream*/) { std::free(data); }
inline void copy_bytes(void *to, int /*to_device*/, const void *from, int /*from_device*/,
                       size_t bytes, cudaStream_t /*stream*/) {
  std::memmove(to, from, bytes);
}
inline void wait_for(cudaStream_t /*waiter*/, cudaStream_t /*other*/, int /*other_device*/) {}

struct DeviceGuard {
  explicit DeviceGuard(int /*device*/) {}
};

} // namespace tensoriter::detail

#else

// A call that fails leaves its error with the CUDA runtime, for take_error() or the caller.
namespace tensoriter::detail {

inline void begin_call(cudaStream_t /*stream*/) {}
inline cudaError_t take_error() { return cudaGetLastError(); }

inline int current_device() {
  int device = 0;
  cudaGetDevice(&device);
  return device;
}

inline bool is_current_device(int device) { return device == current_device(); }

/// Null on failure.
inline void *allocate(size_t bytes, cudaStream_t stream) {
  void *data = nullptr;
  return cudaMallocAsync(&data, bytes, stream) == cudaSuccess ? data : nullptr;
}

inline void release(void *data, cudaStream_t stream) { cudaFreeAsync(data, stream); }

inline void copy_bytes(void *to, int to_device, const void *from, int from_device, size_t bytes,
                       cudaStream_t stream) {
  if (to_device == from_device)
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
  else
    cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, stream);
}

class DeviceGuard {
public:
  explicit DeviceGuard(int device)
      : previous_(current_device()),
        switched_(device != previous_ && cudaSetDevice(device) == cudaSuccess) {}
  DeviceGuard(const DeviceGuard &) = delete;
  DeviceGuard &operator=(const DeviceGuard &) = delete;
  ~DeviceGuard() {
    if (switched_)
      cudaSetDevice(previous_);
  }

private:
  int previous_;
  bool switched_;
};

/// Holds `waiter`, a stream of the current device, until `other` has done its work so far.
inline void wait_for(cudaStream_t waiter, cudaStream_t other, int other_device) {
  cudaEvent_t done = nullptr;
  {
    const DeviceGuard guard(other_device);
    if (cudaEventCreateWithFlags(&done, cudaEventDisableTiming) != cudaSuccess)
      return;
    cudaEventRecord(done, other);
  }
  cudaStreamWaitEvent(waiter, done, 0);
  cudaEventDestroy(done);
}

} // namespace tensoriter::detail

#endif

namespace tensoriter::detail {

/// Stream-ordered temporary memory: it neither synchronises nor breaks a graph capture.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch() {
    if (data_ != nullptr)
      release(data_, stream_);
  }

  bool reserve(size_t bytes, cudaStream_t stream) {
    stream_ = stream;
    data_ = allocate(bytes, stream);
    return data_ != nullptr;
  }

  void *data() const { return data_; }

private:
  void *data_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

} // namespace tensoriter::detail
