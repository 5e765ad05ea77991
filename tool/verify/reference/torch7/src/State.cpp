// THCState for one device, in a program that has no PyTorch.
#include "Internal.h"

namespace {

cudaError_t allocate(void *, void **block, size_t bytes, cudaStream_t) {
  return cudaMalloc(block, bytes);
}
cudaError_t release(void *, void *block) { return cudaFree(block); }
THCDeviceAllocator plainAllocator = {allocate, nullptr, release, nullptr, nullptr, nullptr};

} // namespace

THCState *THCState_alloc() { return new THCState{}; }
void THCState_free(THCState *state) { delete state; }

void THCudaInit(THCState *state) {
  if (!state->cudaDeviceAllocator)
    state->cudaDeviceAllocator = &plainAllocator;
  state->numDevices = 1;
  state->deviceProperties = new cudaDeviceProp{};
  THCudaCheck(cudaGetDeviceProperties(state->deviceProperties, 0));
}

void THCudaShutdown(THCState *state) { delete state->deviceProperties; }

int THCState_getNumDevices(THCState *state) { return state->numDevices; }
cudaDeviceProp *THCState_getCurrentDeviceProperties(THCState *state) {
  return state->deviceProperties;
}
cudaDeviceProp *THCState_getDeviceProperties(THCState *state, int) {
  return state->deviceProperties;
}
int THCState_getPeerToPeerAccess(THCState *, int device, int peer) { return device == peer; }
int THCState_getKernelPeerToPeerAccessEnabled(THCState *) { return 0; }
cudaStream_t THCState_getCurrentStream(THCState *state) { return state->currentStream; }
cudaStream_t THCState_getCurrentStreamOnDevice(THCState *state, int) {
  return state->currentStream;
}
THCDeviceAllocator *THCState_getDeviceAllocator(THCState *state) {
  return state->cudaDeviceAllocator;
}

// Layers ask for the generators before they know whether they will draw from them. One that does
// draw crashes, which keeps its call out of any comparison.
curandStateMtgp32 *THCRandom_generatorStates(THCState *) { return nullptr; }

cudaError_t THCudaMalloc(THCState *state, void **block, size_t bytes) {
  const THCDeviceAllocator &allocator = *state->cudaDeviceAllocator;
  return allocator.malloc(allocator.state, block, bytes, state->currentStream);
}

cudaError_t THCudaFree(THCState *state, void *block) {
  const THCDeviceAllocator &allocator = *state->cudaDeviceAllocator;
  return allocator.free(allocator.state, block);
}
