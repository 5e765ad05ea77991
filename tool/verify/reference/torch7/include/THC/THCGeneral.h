// THCState: streams, handles and device memory.
#pragma once

#include "THAllocator.h"
#include "THCCheck.h"

// NOLINTBEGIN(modernize-use-using): C sources include this header.
typedef struct THCStream {
  cudaStream_t stream;
  int device;
  int refcount;
} THCStream;

typedef struct THCDeviceAllocator {
  cudaError_t (*malloc)(void *context, void **block, size_t bytes, cudaStream_t stream);
  cudaError_t (*realloc)(void *context, void **block, size_t from, size_t to, cudaStream_t stream);
  cudaError_t (*free)(void *context, void *block);
  cudaError_t (*emptyCache)(void *context);
  cudaError_t (*cacheInfo)(void *context, int device, size_t *cached, size_t *largest);
  void *state;
} THCDeviceAllocator;

typedef struct THCState {
  struct THCRNGState *rngState;
  struct cudaDeviceProp *deviceProperties;
  cudaStream_t currentStream;
  cublasHandle_t currentBlasHandle;
  int numDevices;
  THAllocator *cudaHostAllocator;
  THCDeviceAllocator *cudaDeviceAllocator;
} THCState;
// NOLINTEND(modernize-use-using)

THC_API THCState *THCState_alloc(void);
THC_API void THCState_free(THCState *state);
THC_API void THCudaInit(THCState *state);
THC_API void THCudaShutdown(THCState *state);

THC_API int THCState_getNumDevices(THCState *state);
THC_API struct cudaDeviceProp *THCState_getCurrentDeviceProperties(THCState *state);
THC_API struct cudaDeviceProp *THCState_getDeviceProperties(THCState *state, int device);
THC_API int THCState_getPeerToPeerAccess(THCState *state, int device, int peer);
THC_API void THCState_setPeerToPeerAccess(THCState *state, int device, int peer, int enable);
THC_API int THCState_getKernelPeerToPeerAccessEnabled(THCState *state);
THC_API struct THCRNGState *THCState_getRngState(THCState *state);

THC_API cudaStream_t THCState_getCurrentStream(THCState *state);
THC_API cudaStream_t THCState_getCurrentStreamOnDevice(THCState *state, int device);
THC_API cudaStream_t THCState_getDeviceStream(THCState *state, int device, int index);
THC_API int THCState_getCurrentStreamIndex(THCState *state);
THC_API void THCState_setCurrentStreamIndex(THCState *state, int index);
THC_API int THCState_getNumStreams(THCState *state);
THC_API void THCState_reserveStreams(THCState *state, int count, int nonBlocking);
THC_API THCStream *THCState_getStream(THCState *state);
THC_API void THCState_setStream(THCState *state, THCStream *stream);
THC_API THCStream *THCStream_new(int flags);
THC_API void THCStream_retain(THCStream *stream);
THC_API void THCStream_free(THCStream *stream);

THC_API cublasHandle_t THCState_getCurrentBlasHandle(THCState *state);
THC_API cublasHandle_t THCState_getDeviceBlasHandle(THCState *state, int device, int index);
THC_API int THCState_getCurrentBlasHandleIndex(THCState *state);
THC_API cusparseHandle_t THCState_getCurrentSparseHandle(THCState *state);

THC_API cudaError_t THCudaMalloc(THCState *state, void **block, size_t bytes);
// From mid-2018 it returns the block. GCC has no overloads in C, so there a macro counts arguments.
#if defined(__cplusplus)
extern "C++" void *THCudaMalloc(THCState *state, size_t bytes);
#elif defined(__clang__)
__attribute__((overloadable)) void *THCudaMalloc(THCState *state, size_t bytes);
#else
static inline void *THCudaMallocBlock(THCState *state, size_t bytes) {
  void *block = NULL;
  THCudaCheck(THCudaMalloc(state, &block, bytes));
  return block;
}
#define THC_REFERENCE_FOURTH(a, b, c, d, ...) d
#define THCudaMalloc(...)                                                                          \
  THC_REFERENCE_FOURTH(__VA_ARGS__, THCudaMalloc, THCudaMallocBlock, )(__VA_ARGS__)
#endif
THC_API cudaError_t THCudaFree(THCState *state, void *block);
THC_API void *THCudaHostAlloc(THCState *state, size_t bytes);
THC_API void THCudaHostFree(THCState *state, void *block);
THC_API void THCudaHostRecord(THCState *state, void *block);
THC_API cudaError_t THCudaMemGetInfo(THCState *state, size_t *freeBytes, size_t *totalBytes);
THC_API void *THCState_getCurrentDeviceScratchSpace(THCState *state);
THC_API size_t THCState_getCurrentDeviceScratchSpaceSize(THCState *state);
THC_API THAllocator *THCState_getCudaHostAllocator(THCState *state);
THC_API THCDeviceAllocator *THCState_getDeviceAllocator(THCState *state);
THC_API THCDeviceAllocator *THCCachingAllocator_get(void);
