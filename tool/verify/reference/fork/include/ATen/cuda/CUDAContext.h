#pragma once

#include <ATen/ATen.h>

namespace at::cuda {

inline cudaStream_t getCurrentCUDAStream(int /*device*/ = 0) { return currentStream(); }

} // namespace at::cuda
