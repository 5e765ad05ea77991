// THC's atomics live on in ATen under the same names.
#pragma once

#include <ATen/cuda/Atomic.cuh>
