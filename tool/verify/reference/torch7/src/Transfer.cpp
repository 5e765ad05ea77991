// Moves elements between tensors and the host's arrays.
#include "Internal.h"

namespace {

void transfer(THCState *state, void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  if (bytes == 0)
    return;
  if (state == thc_reference::hostState) {
    memcpy(to, from, bytes);
    return;
  }
  if (thc_reference::observer)
    thc_reference::observer->accessing(kind == cudaMemcpyHostToDevice ? to : from, bytes);
  cudaStream_t stream = THCState_getCurrentStream(state);
  THCudaCheck(cudaMemcpyAsync(to, from, bytes, kind, stream));
  ++thc_reference::trace.ownWaits;
  THCudaCheck(cudaStreamSynchronize(stream));
}

/// The bytes from a view's first element to the end of its last.
size_t extentOf(const thc_reference::View &view) {
  const long count = countOf(view);
  return count == 0 ? 0 : view.element(count - 1) - view.data + view.elementSize;
}

bool isDense(const thc_reference::View &view) {
  long step = 1;
  for (int d = view.dims - 1; d >= 0; step *= view.size[d--])
    if (view.size[d] > 1 && view.stride[d] != step)
      return false;
  return true;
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
  std::vector<char> extent = downloadExtent(state, view);
  if (isDense(view))
    return extent;
  const long count = countOf(view);
  std::vector<char> elements(count * view.elementSize);
  for (long i = 0; i < count; ++i)
    memcpy(&elements[i * view.elementSize], &extent[view.element(i) - view.data], view.elementSize);
  return elements;
}

void scatter(THCState *state, const View &view, const void *elements) {
  if (isDense(view)) {
    upload(state, view.data, elements, extentOf(view));
    return;
  }
  std::vector<char> extent = downloadExtent(state, view);
  const long count = countOf(view);
  for (long i = 0; i < count; ++i)
    memcpy(&extent[view.element(i) - view.data],
           static_cast<const char *>(elements) + i * view.elementSize, view.elementSize);
  upload(state, view.data, extent.data(), extent.size());
}

} // namespace thc_reference
