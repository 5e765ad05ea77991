// The costly headers that aten_compat/tensor.h includes. They are compiled once for all the ports.
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
