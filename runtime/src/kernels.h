// The kernels behind ops.h. They trust their arguments, and work in the iterator's common dtype.
#pragma once

#include "tensoriter/tensor_iterator.h"

namespace tensoriter::detail {

void copy_kernel(cudaStream_t stream, const TensorIterator &iter);
void neg_kernel(cudaStream_t stream, const TensorIterator &iter);
bool equal_kernel(cudaStream_t stream, const TensorIterator &iter);
void add_kernel(cudaStream_t stream, const TensorIterator &iter, const Scalar &alpha);
void mul_kernel(cudaStream_t stream, const TensorIterator &iter);
void div_kernel(cudaStream_t stream, const TensorIterator &iter);
void atan2_kernel(cudaStream_t stream, const TensorIterator &iter);

// A comparison is the set of outcomes that make it true, so one kernel a dtype serves all seven.
inline constexpr unsigned kLess = 1;
inline constexpr unsigned kEqual = 2;
inline constexpr unsigned kGreater = 4;
inline constexpr unsigned kUnordered = 8;      // a NaN, or complex numbers that differ
inline constexpr unsigned kOfTruthValues = 16; // compare `a != 0` with `b != 0`
void compare_kernel(cudaStream_t stream, const TensorIterator &iter, unsigned outcomes);

enum class RowUpdate : uint8_t { Set, Add, Sub };
void rows_kernel(cudaStream_t stream, RowUpdate update, const TensorView &y,
                 const TensorView &indices, const TensorView &v);

} // namespace tensoriter::detail
