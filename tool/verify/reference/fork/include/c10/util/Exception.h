#pragma once

#include <sstream>
#include <stdexcept>

namespace c10 {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Parts>
[[noreturn]] void raise(const Parts &...parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw Error(message.str());
}

} // namespace c10

#define AT_ERROR(...) ::c10::raise(__VA_ARGS__)
#define TORCH_CHECK(condition, ...) ((condition) ? void() : AT_ERROR(__VA_ARGS__))
#define AT_CHECK TORCH_CHECK
#define AT_ASSERT(condition) TORCH_CHECK(condition, #condition)
#define AT_CUDA_CHECK(call)                                                                        \
  do {                                                                                             \
    const cudaError_t status = (call);                                                             \
    TORCH_CHECK(status == cudaSuccess, cudaGetErrorString(status));                                \
  } while (false)
