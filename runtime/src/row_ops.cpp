// The checks of the row updates.
#include "tensoriter/ops.h"

#include "check.h"
#include "kernels.h"

namespace tensoriter {
namespace {

using detail::Aliasing;
using detail::describe;
using detail::refuse;
using detail::RowUpdate;

Dims inner(const Dims &dims) { return {dims.begin() + 1, static_cast<size_t>(dims.size() - 1)}; }

void check_destination(const char *op, const TensorView &y, const TensorView &v, int64_t indices) {
  detail::check_on_gpu(op, {"y", y});
  detail::check_same_device(op, {"y", y}, {"v", v});
  detail::check_same_dtype(op, {"y", y}, {"v", v});
  if (y.ndim() == 0)
    refuse(op, "y has shape [], but must have rows");
  if (y.sizes()[0] == 0 && indices != 0)
    refuse(op, "y has 0 rows, but ", indices, " must be written");
  detail::check_no_repeats(op, {"y", y});
}

void run(const char *op, cudaStream_t stream, RowUpdate update, const TensorView &y,
         const TensorView &indices, const TensorView &v) {
  if (indices.ndim() != 1 || (indices.dtype() != DType::Int32 && indices.dtype() != DType::Int64))
    refuse(op, "indices is ", name_of(indices.dtype()), " of shape ", describe(indices.sizes()),
           ", but must be int32 or int64 with one dimension");
  check_destination(op, y, v, indices.numel());
  detail::check_same_device(op, {"y", y}, {"indices", indices});
  if (update != RowUpdate::Set && y.dtype() == DType::Bool)
    refuse(op, "y is bool, but must be a number");
  Dims expected = y.sizes();
  expected[0] = indices.numel();
  if (v.sizes() != expected)
    refuse(op, "v has shape ", describe(v.sizes()), ", but y and indices call for ",
           describe(expected));
  check_no_overlap(op, {"y", y}, {"v", v}, Aliasing::Forbidden);
  check_no_overlap(op, {"y", y}, {"indices", indices}, Aliasing::Forbidden);
  if (v.numel() != 0)
    rows_kernel(stream, update, y, indices, v);
}

} // namespace

void update_rows(cudaStream_t stream, const TensorView &y, const TensorView &indices,
                 const TensorView &v) {
  run("update_rows", stream, RowUpdate::Set, y, indices, v);
}

void add_rows(cudaStream_t stream, const TensorView &y, const TensorView &indices,
              const TensorView &v) {
  run("add_rows", stream, RowUpdate::Add, y, indices, v);
}

void sub_rows(cudaStream_t stream, const TensorView &y, const TensorView &indices,
              const TensorView &v) {
  run("sub_rows", stream, RowUpdate::Sub, y, indices, v);
}

void write_row(cudaStream_t stream, const TensorView &y, int64_t index, const TensorView &v) {
  check_destination("write_row", y, v, 1);
  Dims sizes = y.sizes();
  const int64_t rows = std::exchange(sizes[0], 1);
  if (v.sizes() != sizes && v.sizes() != inner(sizes))
    refuse("write_row", "v has shape ", describe(v.sizes()), ", but a row of y has shape ",
           describe(inner(sizes)));
  if (v.numel() == 0)
    return;
  const int64_t row = index % rows < 0 ? index % rows + rows : index % rows;
  char *data = static_cast<char *>(y.data()) + row * y.strides()[0] * element_size(y.dtype());
  copy(stream, TensorView(data, y.dtype(), y.device(), sizes, y.strides()), v);
}

} // namespace tensoriter
