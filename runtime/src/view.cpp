#include "tensoriter/view.h"

#include "check.h"

#include <algorithm>
#include <cstring>

namespace tensoriter {
namespace {

using detail::describe;
using detail::refuse;

Dims contiguous_strides(const Dims &sizes) {
  Dims strides = sizes;
  uint64_t stride = 1; // unsigned: the constructor refuses a shape that overflows
  for (int d = sizes.size() - 1; d >= 0; --d) {
    strides[d] = static_cast<int64_t>(stride);
    stride *= std::max<int64_t>(sizes[d], 1);
  }
  return strides;
}

Scalar read_scalar(const TensorView &view) {
  return visit_dtype(view.dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    T value;
    std::memcpy(static_cast<void *>(&value), view.data(), sizeof(T));
    return Scalar(convert<opmath_t<T>>(value));
  });
}

} // namespace

Dims::Dims(const int64_t *values, size_t count) : size_(static_cast<int>(count)) {
  if (count > kMaxDims)
    refuse("TensorView", "a tensor has ", count, " dimensions, but the limit is ", kMaxDims);
  std::copy_n(values, count, values_);
}

bool Dims::operator==(const Dims &other) const {
  return std::equal(begin(), end(), other.begin(), other.end());
}

TensorView::TensorView(void *data, DType dtype, Device device, const Dims &sizes,
                       const Dims &strides)
    : data_(data), dtype_(dtype), device_(device), sizes_(sizes), strides_(strides) {
  if (sizes.size() != strides.size())
    refuse("TensorView", "the shape ", describe(sizes), " and the strides ", describe(strides),
           " differ in length");
  for (const int64_t size : sizes)
    if (size < 0 || __builtin_mul_overflow(numel_, size, &numel_))
      refuse("TensorView", "the shape ", describe(sizes), " is negative or too large");
  if (device < kHost)
    refuse("TensorView", "the device is ", device, ", but must be kHost or a CUDA index");
  const int alignment = element_size(dtype);
  if (numel_ != 0 && (data == nullptr || reinterpret_cast<uintptr_t>(data) % alignment != 0))
    refuse("TensorView", "the data is at ", data, ", but ", name_of(dtype),
           " needs a non-null multiple of ", alignment);
}

TensorView::TensorView(void *data, DType dtype, Device device, const Dims &sizes)
    : TensorView(data, dtype, device, sizes, contiguous_strides(sizes)) {}

detail::Layout TensorView::layout() const {
  detail::Layout layout{static_cast<char *>(data_), element_size(dtype_)};
  for (int d = ndim() - 1; d >= 0; --d)
    layout.push(sizes_[d], strides_[d] * layout.element_size);
  return layout;
}

Input::Input(const TensorView &view) : view_(view) {
  if (view.device() == kHost && view.ndim() == 0)
    scalar_ = read_scalar(view);
}

DType Input::dtype() const {
  constexpr DType kOfNumber[] = {DType::Bool, DType::Int64, DType::Float, DType::ComplexFloat};
  return view_ ? view_->dtype() : kOfNumber[static_cast<int>(scalar_->category())];
}

} // namespace tensoriter
