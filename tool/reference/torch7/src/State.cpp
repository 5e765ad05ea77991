// THCState for one device, and transfers between it and the host.
#include "Internal.h"

namespace {

cudaError_t allocate(void *, void **block, size_t bytes, cudaStream_t) {
  return cudaMalloc(block, bytes);
}
cudaError_t release(void *, void *block) { return cudaFree(block); }
THCDeviceAllocator plainAllocator = {allocate, nullptr, release, nullptr, nullptr, nullptr};

void transfer(THCState *state, void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  if (bytes == 0)
    return;
  if (thc_reference::observer)
    thc_reference::observer->accessing(kind == cudaMemcpyHostToDevice ? to : from, bytes);
  THCudaCheck(cudaMemcpyAsync(to, from, bytes, kind, state->currentStream));
  THCudaCheck(cudaStreamSynchronize(state->currentStream));
}

/// The bytes from a view's first element to the end of its last.
size_t extentOf(const thc_reference::View &view) {
  const long count = countOf(view);
  return count == 0 ? 0 : view.element(count - 1) - view.data + view.elementSize;
}

std::vector<char> downloadExtent(THCState *state, const thc_reference::View &view) {
  std::vector<char> extent(extentOf(view));
  thc_reference::download(state, extent.data(), view.data, extent.size());
  return extent;
}

} // namespace

namespace thc_reference {

void download(THCState *state, void *host, const void *device, size_t bytes) {
  transfer(state, host, device, bytes, cudaMemcpyDeviceToHost);
}

void upload(THCState *state, void *device, const void *host, size_t bytes) {
  transfer(state, device, host, bytes, cudaMemcpyHostToDevice);
}

View viewOf(const Operand &operand) {
  View view{static_cast<char *>(operand.data), operand.elementSize, operand.dims, {}, {}};
  for (int d = 0; d < operand.dims; ++d) {
    view.size[d] = operand.size[d];
    view.stride[d] = operand.stride[d];
  }
  return view;
}

long countOf(const View &view) { return THReference_count(view.dims, view.size); }

std::vector<char> gather(THCState *state, const View &view) {
  const std::vector<char> extent = downloadExtent(state, view);
  const long count = countOf(view);
  std::vector<char> elements(count * view.elementSize);
  for (long i = 0; i < count; ++i)
    memcpy(&elements[i * view.elementSize], &extent[view.element(i) - view.data], view.elementSize);
  return elements;
}

void scatter(THCState *state, const View &view, const void *elements) {
  std::vector<char> extent = downloadExtent(state, view);
  const long count = countOf(view);
  for (long i = 0; i < count; ++i)
    memcpy(&extent[view.element(i) - view.data],
           static_cast<const char *>(elements) + i * view.elementSize, view.elementSize);
  upload(state, view.data, extent.data(), extent.size());
}

} // namespace thc_reference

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
