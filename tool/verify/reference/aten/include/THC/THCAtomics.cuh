// THC's atomics live on in ATen under the same names. Its header also brought in the rest of THC.
#pragma once

#include <ATen/cuda/Atomic.cuh>
#include <THC/THC.h>
#include <THC/THCNumerics.cuh>
