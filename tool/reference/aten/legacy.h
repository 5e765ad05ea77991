// What `verify` includes before each legacy file that uses PyTorch.
#pragma once

#include <ATen/cuda/CUDAContext.h>

#include "preamble/removed.h"
