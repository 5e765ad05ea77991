// The least that any file pays for an ATen tensor.
#include <ATen/core/TensorBase.h>
