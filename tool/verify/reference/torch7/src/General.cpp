// Errors, host memory and half conversion.
#include "Internal.h"

#include <algorithm>
#include <array>

thc_reference::Observer *thc_reference::observer = nullptr;
thread_local thc_reference::Trace thc_reference::trace;

namespace {

[[noreturn]] void raise(const std::string &prefix, const std::string &message, const char *file,
                        int line) {
  const bool isOurs = strstr(file, "/torch7/") || strstr(file, "/common/include/TH");
  thc_reference::trace.message = isOurs ? "" : message;
  throw thc_reference::Error(prefix + message, file, line);
}

std::string formatted(const char *format, va_list arguments) {
  std::array<char, 2048> text{};
  vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

} // namespace

void _THError(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string message = formatted(format, arguments);
  va_end(arguments);
  raise("", message, file, line);
}

void _THArgCheck(const char *file, int line, int condition, int position, const char *format, ...) {
  if (condition)
    return;
  va_list arguments;
  va_start(arguments, format);
  const std::string message = formatted(format, arguments);
  va_end(arguments);
  raise("invalid argument " + std::to_string(position) + ": ", message, file, line);
}

// The message leaves out the expression, whose spelling any port changes.
void _THAssertionFailed(const char *file, int line, const char *, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string message = formatted(format, arguments);
  va_end(arguments);
  raise("assertion failed. ", message, file, line);
}

void __THCudaCheck(cudaError_t status, const char *file, int line) {
  if (status != cudaSuccess)
    raise("cuda runtime error (" + std::to_string(status) + ") : ", cudaGetErrorString(status),
          file, line);
}

void __THCudaCheckWarn(cudaError_t status, const char *file, int line) {
  if (status != cudaSuccess)
    fprintf(stderr, "%s:%d: warning: %s\n", file, line, cudaGetErrorString(status));
}

void __THCublasCheck(cublasStatus_t status, const char *file, int line) {
  if (status != CUBLAS_STATUS_SUCCESS)
    raise("cublas runtime error (" + std::to_string(status) + ")", "", file, line);
}

void __THCusparseCheck(cusparseStatus_t status, const char *file, int line) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    raise("cusparse runtime error (" + std::to_string(status) + ")", "", file, line);
}

void *THAlloc(ptrdiff_t bytes) { return THRealloc(nullptr, bytes); }

void *THRealloc(void *block, ptrdiff_t bytes) {
  if (bytes == 0) {
    free(block);
    return nullptr;
  }
  void *moved = bytes > 0 ? realloc(block, bytes) : nullptr;
  if (!moved)
    THError("cannot allocate %td bytes", bytes);
  return moved;
}

void THFree(void *block) { free(block); }

double THLog1p(double x) { return log1p(x); }

half THC_float2half(float value) { return __float2half(value); }
float THC_half2float(half value) { return __half2float(value); }
THHalf TH_float2half(float value) { return {__half_raw(__float2half(value)).x}; }
float TH_half2float(THHalf value) { return __half2float(__half_raw{value.x}); }

#define TH_GENERIC_FILE "generic/HostStorage.h"
#include "THGenerateAllTypes.h"
#define TH_GENERIC_FILE "generic/HostStorage.h"
#include "THGenerateHalfType.h"
