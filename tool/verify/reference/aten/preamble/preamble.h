// What the front end precompiles, and reads before each file that includes PyTorch.
#if __has_include(<Python.h>)
#include <torch/extension.h>
#else
#include <torch/all.h>
#endif

#include <ATen/cuda/CUDAContext.h>

#include "removed.h"
