// Stands in front of the CUDA runtime. It is loaded before PyTorch, so it sees what ATen does on a
// side's behalf too. Counting at the call shows a wait or a wrong stream without a race.
#include <Python.h>

#include "Watch.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <csetjmp>
#include <string>
#include <unordered_map>
#include <utility>

namespace {

thread_local Watch watch;
thread_local std::jmp_buf *landing;
thread_local int exitStatus;

void *find(const char *name) {
  static const std::string file = "libcudart.so." + std::to_string(CUDART_VERSION / 1000);
  static void *const runtime = dlopen(file.c_str(), RTLD_NOW);
  return dlsym(runtime, name);
}

#define REAL(name)                                                                                 \
  [] {                                                                                             \
    static auto *const function = reinterpret_cast<decltype(&(name))>(find(#name));                \
    return function;                                                                               \
  }()

void queuedOn(cudaStream_t stream) {
  watch.strays += (stream == cudaStreamLegacy ? nullptr : stream) != watch.stream;
}

/// dladdr searches a library's symbols one by one, and PyTorch's has very many.
std::string_view libraryOf(const void *code) {
  thread_local std::unordered_map<const void *, std::string_view> known;
  const auto [entry, isNew] = known.try_emplace(code);
  if (Dl_info place; isNew && dladdr(code, &place) != 0)
    entry->second = place.dli_fname;
  return entry->second;
}

/// `caller` is the code that launches. A grid of no blocks makes a real error that does no harm.
template <typename Launch, typename Kernel>
cudaError_t launch(Launch real, const void *caller, Kernel kernel, dim3 grid, dim3 block,
                   void **arguments, size_t shared, cudaStream_t stream) {
  queuedOn(stream);
  const cudaError_t status = real(kernel, grid, block, arguments, shared, stream);
  const bool isOwn = watch.library && libraryOf(caller) == watch.library;
  if (isOwn && ++watch.launches == watch.failingLaunch)
    return real(kernel, dim3(0), block, arguments, shared, stream);
  return status;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" {

Watch *thcm_watch() { return &watch; }

/// Calls a function of a side. If that calls exit, as much legacy code does on an error, this
/// raises SystemExit. The compiler takes exit not to throw, so the way back has to be a jump.
PyObject *thcm_call(PyObject *function, PyObject *arguments, PyObject *keywords) {
  std::jmp_buf here;
  std::jmp_buf *const outer = std::exchange(landing, &here);
  PyThreadState *const thread = PyThreadState_Get();
  if (setjmp(here) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
    if (!PyGILState_Check())
      PyEval_RestoreThread(thread);
    landing = outer;
    PyErr_SetObject(PyExc_SystemExit, PyLong_FromLong(exitStatus));
    return nullptr;
  }
  PyObject *result = PyObject_Call(function, arguments, keywords);
  landing = outer;
  return result;
}

/// Both sides are linked with --wrap=exit.
void __wrap_exit(int status) {
  if (!landing)
    std::exit(status);
  exitStatus = status;
  std::longjmp(*landing, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
  return launch(REAL(cudaLaunchKernel), __builtin_return_address(0), kernel, grid, block, arguments,
                shared, stream);
}

/// What <<<...>>> calls since CUDA 13.
cudaError_t __cudaLaunchKernel(void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                               cudaStream_t stream) {
  return launch(REAL(__cudaLaunchKernel), __builtin_return_address(0), kernel, grid, block,
                arguments, shared, stream);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  queuedOn(stream);
  return REAL(cudaMemcpyAsync)(to, from, bytes, kind, stream);
}

cudaError_t cudaMemsetAsync(void *block, int value, size_t bytes, cudaStream_t stream) {
  queuedOn(stream);
  return REAL(cudaMemsetAsync)(block, value, bytes, stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  queuedOn(nullptr);
  watch.waits += kind != cudaMemcpyDeviceToDevice;
  return REAL(cudaMemcpy)(to, from, bytes, kind);
}

cudaError_t cudaMemset(void *block, int value, size_t bytes) {
  queuedOn(nullptr);
  return REAL(cudaMemset)(block, value, bytes);
}

cudaError_t cudaDeviceSynchronize() {
  ++watch.waits;
  return REAL(cudaDeviceSynchronize)();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  ++watch.waits;
  return REAL(cudaStreamSynchronize)(stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  ++watch.waits;
  return REAL(cudaEventSynchronize)(event);
}

cudaError_t cudaMalloc(void **block, size_t bytes) {
  const cudaError_t status = REAL(cudaMalloc)(block, bytes);
  if (status != cudaSuccess || bytes == 0)
    return status;
  ++watch.blocks;
  if (watch.fill >= 0)
    REAL(cudaMemsetAsync)(*block, watch.fill, bytes, static_cast<cudaStream_t>(watch.stream));
  return status;
}

cudaError_t cudaFree(void *block) {
  watch.blocks -= block != nullptr;
  watch.waits += block != nullptr;
  return REAL(cudaFree)(block);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
