// What ATen's face throws.
#pragma once

#include <cuda_runtime_api.h>
#include <stdexcept>

namespace tensoriter {

class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Thrown before anything is launched or written.
class ArgumentError : public Error {
public:
  using Error::Error;
};

class CudaError : public Error {
public:
  explicit CudaError(cudaError_t code);
  cudaError_t code() const { return code_; }

private:
  cudaError_t code_;
};

/// Throws CudaError for anything but success, and clears it so that it is reported once.
void check_cuda(cudaError_t code);

} // namespace tensoriter
