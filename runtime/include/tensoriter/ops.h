// The operators of ATen's face. Each runs on `stream`, which belongs to the operands' device, and
// throws ArgumentError before it launches anything, or CudaError. No output is resized.
#pragma once

#include "error.h"
#include "view.h"

namespace tensoriter {

/// Casts and broadcasts `src` into `dst`; one of them may be on the host. A host copy waits for the
/// stream unless `non_blocking` is set; with pageable memory it may wait even then.
void copy(cudaStream_t stream, const TensorView &dst, const TensorView &src,
          bool non_blocking = false);

/// Refuses bool. Integers wrap.
void neg(cudaStream_t stream, const TensorView &out, const TensorView &self);

/// Whether the shapes are the same and all values are equal in their common dtype. NaN equals
/// nothing, and +0 equals -0. Waits for the stream.
bool equal(cudaStream_t stream, const TensorView &self, const TensorView &other);

/// out = a + alpha * b
void add(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b,
         const Scalar &alpha = 1);
/// out = a - alpha * b
void sub(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b,
         const Scalar &alpha = 1);
void mul(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
/// True division: integers become float32.
void div(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
void atan2(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);

// These write 0 or 1 to an output of any dtype.
void logical_xor(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
void eq(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
void ne(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
void lt(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
void le(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
void gt(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);
void ge(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b);

// Row indices[k] of y is set to, increased by or decreased by row k of v. An index wraps by floored
// modulo. The result is that of doing so for k = 0, 1, ... in turn, duplicates included.
void update_rows(cudaStream_t stream, const TensorView &y, const TensorView &indices,
                 const TensorView &v);
void add_rows(cudaStream_t stream, const TensorView &y, const TensorView &indices,
              const TensorView &v);
void sub_rows(cudaStream_t stream, const TensorView &y, const TensorView &indices,
              const TensorView &v);

/// The step of a parallel concat: `v`, one row with or without a leading 1, goes to row `index`.
void write_row(cudaStream_t stream, const TensorView &y, int64_t index, const TensorView &v);

/// copy() between separate tensors of one shape, dtype and device.
void deep_copy(cudaStream_t stream, const TensorView &dst, const TensorView &src);

} // namespace tensoriter
