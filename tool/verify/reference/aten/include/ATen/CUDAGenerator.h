#pragma once

#include <ATen/cuda/CUDAGeneratorImpl.h>

namespace at {
using CUDAGenerator = CUDAGeneratorImpl;
}
