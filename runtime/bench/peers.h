// What the benchmark needs nvcc for: CUB, and functors called as a port calls them.
#pragma once

#include "tensoriter/view.h"

namespace tensoriter::bench {

// cub::DeviceTransform, on contiguous views.
void cub_copy(const TensorView &out, const TensorView &in);
void cub_neg(const TensorView &out, const TensorView &in);
void cub_add_double(const TensorView &total, const TensorView &term);
void cub_threshold_backward(const TensorView &out, const TensorView &in, const TensorView &grad);

// tensoriter::apply, on functors written as for THC.
void ported_neg(const TensorView &result, const TensorView &input);
void ported_threshold_backward(const TensorView &result, const TensorView &input,
                               const TensorView &grad);

} // namespace tensoriter::bench
