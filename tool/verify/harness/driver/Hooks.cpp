// What the two sides call in the driver. They are linked with --wrap for each function that puts
// work on a stream, so a wrong stream is counted and not left to a race.
#include "../Probe.h"
#include "Device.h"

using harness::Device;

void thcm_probe(int site) { Device::current->entering(site); }
void thcm_unsupported(const char *what) { throw thc_reference::Unsupported(what); }

// NOLINTBEGIN(bugprone-reserved-identifier): the linker and nvcc choose these names.
#define WRAP(name, stream, parameters, arguments)                                                  \
  extern "C" cudaError_t __wrap_##name parameters {                                                \
    Device::current->launching(stream);                                                            \
    return name arguments;                                                                         \
  }

WRAP(cudaMemcpyAsync, stream,
     (void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream),
     (to, from, bytes, kind, stream))
WRAP(cudaMemsetAsync, stream, (void *to, int value, size_t bytes, cudaStream_t stream),
     (to, value, bytes, stream))

#ifdef THC_REFERENCE_ON_HOST
namespace tensoriter {
void host_launch_hook(cudaStream_t stream) { Device::current->launching(stream); }
} // namespace tensoriter
#else
WRAP(cudaLaunchKernel, stream,
     (const void *kernel, dim3 grid, dim3 block, void **args, size_t shared, cudaStream_t stream),
     (kernel, grid, block, args, shared, stream))
WRAP(cudaLaunchKernelExC, config->stream,
     (const cudaLaunchConfig_t *config, const void *kernel, void **args), (config, kernel, args))

#if CUDART_VERSION >= 13000
// What <<<>>> compiles to.
extern "C" cudaError_t __cudaLaunchKernel(cudaKernel_t, dim3, dim3, void **, size_t, cudaStream_t);
WRAP(__cudaLaunchKernel, stream,
     (cudaKernel_t kernel, dim3 grid, dim3 block, void **args, size_t shared, cudaStream_t stream),
     (kernel, grid, block, args, shared, stream))
#endif
#endif
// NOLINTEND(bugprone-reserved-identifier)
