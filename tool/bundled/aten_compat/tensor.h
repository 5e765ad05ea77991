// What TH's tensors did and ATen has no exact call for.
#pragma once

#include "no_storage.h"
#include "strided.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <tuple>
#include <type_traits>

/// Checks that each tensor is undefined, or has this element type and lies on that kind of device.
#define ATEN_COMPAT_CHECK_CUDA(TYPE, ...)                                                          \
  aten_compat::check_tensors<TYPE>(at::kCUDA, #__VA_ARGS__, __VA_ARGS__)
#define ATEN_COMPAT_CHECK_CPU(TYPE, ...)                                                           \
  aten_compat::check_tensors<TYPE>(at::kCPU, #__VA_ARGS__, __VA_ARGS__)

namespace aten_compat {

template <typename T>
constexpr at::ScalarType dtype_of = c10::CppTypeToScalarType<T>::value;

/// `names` is the tensors' names, with ", " between them.
template <typename T, typename... Tensors>
void check_tensors(at::DeviceType device, const char *names, const Tensors &...tensors) {
  for (const at::Tensor *tensor : {&tensors...}) {
    const char *end = names;
    while (*end && *end != ',')
      ++end;
    TORCH_CHECK_TYPE(!tensor->defined() || (tensor->device().type() == device &&
                                            tensor->scalar_type() == dtype_of<T>),
                     std::string(names, end), " must be a ", device, " tensor of ", dtype_of<T>,
                     ", but is a ", tensor->device().type(), " tensor of ", tensor->scalar_type());
    names = *end ? end + 2 : end;
  }
}

/// The index of the tensor's GPU, or -1 if it has no storage.
inline int gpu_of(const at::Tensor &tensor) {
  return tensor.defined() && has_storage(tensor) ? static_cast<int>(tensor.get_device()) : -1;
}

template <typename... Tensors>
bool on_current_device(const Tensors &...tensors) {
  const int current = c10::impl::getDeviceGuardImpl(at::kCUDA)->getDevice().index();
  return ((gpu_of(tensors) == -1 || gpu_of(tensors) == current) && ...);
}

/// The number of dimensions: none for an empty tensor, and one for a scalar.
inline int dims(const at::Tensor &tensor) {
  return tensor.numel() == 0 ? 0 : std::max(static_cast<int>(tensor.dim()), 1);
}

/// Unlike ATen's, these two refuse a negative dimension, and take a scalar for a vector.
inline int64_t size(const at::Tensor &tensor, int64_t dim) {
  TORCH_CHECK(0 <= dim && (dim == 0 || dim < tensor.dim()), "dimension ", dim, " is out of range");
  return tensor.dim() ? tensor.size(dim) : 1;
}

inline int64_t stride(const at::Tensor &tensor, int64_t dim) {
  TORCH_CHECK(0 <= dim && (dim == 0 || dim < tensor.dim()), "dimension ", dim, " is out of range");
  return tensor.dim() ? tensor.stride(dim) : 1;
}

struct SizeText {
  char str[64];
};

/// "[2 x 3]".
inline SizeText describe_sizes(const at::Tensor &tensor) {
  std::string sizes;
  for (int d = 0; d < dims(tensor); ++d)
    sizes.append(d ? " x " : "").append(std::to_string(aten_compat::size(tensor, d)));
  SizeText text;
  std::snprintf(text.str, sizeof text.str, "[%.61s]", sizes.c_str());
  return text;
}

// Shapes. A negative stride means a dense one.

/// Until PyTorch 0.4.1, a shape ended at its first size of 0 or less.
inline at::Tensor resize_nd(const at::Tensor &tensor, int64_t count, const int64_t *sizes,
                            const int64_t *strides = nullptr) {
  count = std::find_if(sizes, sizes + count, [](int64_t size) { return size <= 0; }) - sizes;
  return count > 0 ? resize_strided(tensor, count, sizes, strides) : tensor.resize_({0});
}

template <typename... Sizes>
at::Tensor resize(const at::Tensor &tensor, Sizes... sizes) {
  const int64_t shape[] = {static_cast<int64_t>(sizes)..., 0};
  return resize_nd(tensor, sizeof...(sizes), shape);
}

/// Returns `out`, as the `_out` functions want it.
inline at::Tensor &resize_as(const at::Tensor &out, const at::Tensor &like) {
  return const_cast<at::Tensor &>(out.resize_as_(like));
}

template <typename T, typename... Sizes>
at::Tensor empty(at::DeviceType device, Sizes... sizes) {
  return aten_compat::resize(without_storage(at::TensorOptions(device).dtype(dtype_of<T>)),
                             sizes...);
}

// Storages. One is a flat tensor over all its memory, and one of int64_t may be a list of sizes.

inline at::Tensor storage_of(const at::Tensor &tensor) {
  return at::empty({0}, tensor.options()).set_(tensor.storage());
}

/// Earlier ports call this for a tensor over `storage`. After the offset come a size and a stride
/// for each dimension.
template <typename... Pairs>
at::Tensor view(const at::Tensor &storage, int64_t offset, Pairs... pairs) {
  const int64_t values[] = {static_cast<int64_t>(pairs)..., 0};
  at::DimVector sizes, strides;
  for (size_t i = 0; i + 1 < sizeof...(pairs); i += 2) {
    sizes.push_back(values[i]);
    strides.push_back(values[i + 1]);
  }
  return resize_nd(at::empty({0}, storage.options()).set_(storage.storage(), offset, {0}, {1}),
                   static_cast<int64_t>(sizes.size()), sizes.data(), strides.data());
}

/// The start of a storage, for a macro that is used with several element types.
struct AnyPointer {
  at::Tensor storage;
  int64_t offset;

  AnyPointer operator+(int64_t elements) const { return {storage, offset + elements}; }
  template <typename T>
  operator T *() const {
    return storage.data_ptr<std::remove_const_t<T>>() + offset;
  }
};

inline AnyPointer data_of(const at::Tensor &storage) { return {storage, 0}; }

template <typename T>
void copy_from(const at::Tensor &storage, const T *values) {
  storage.copy_(at::from_blob(const_cast<T *>(values), storage.sizes(), storage.scalar_type()));
}

template <typename T, typename... Values>
at::Tensor list(at::DeviceType device, Values... values) {
  const T all[] = {static_cast<T>(values)...};
  at::Tensor storage = empty<T>(device, sizeof...(values));
  copy_from(storage, all);
  return storage;
}

inline at::Tensor as_list(at::IntArrayRef sizes) {
  at::Tensor storage = at::empty({static_cast<int64_t>(sizes.size())}, at::kLong);
  copy_from(storage, sizes.data());
  return storage;
}

inline at::IntArrayRef as_sizes(const at::Tensor &storage) {
  if (!storage.defined())
    return {};
  return {storage.data_ptr<int64_t>(), static_cast<size_t>(storage.numel())};
}

inline at::Tensor resize_to(const at::Tensor &tensor, const at::Tensor &sizes,
                            const at::Tensor &strides = {}) {
  const at::IntArrayRef shape = as_sizes(sizes), steps = as_sizes(strides);
  TORCH_CHECK(!strides.defined() || steps.size() == shape.size(), "invalid stride");
  return resize_nd(tensor, static_cast<int64_t>(shape.size()), shape.data(), steps.data());
}

// Values.

/// An element of a host tensor.
template <typename T, typename... Indices>
T &element(const at::Tensor &tensor, Indices... indices) {
  TORCH_CHECK(tensor.dim() == sizeof...(indices), "tensor must have ", sizeof...(indices),
              " dimensions");
  int64_t offset = 0, d = 0;
  for (const int64_t index : {static_cast<int64_t>(indices)...}) {
    TORCH_CHECK(0 <= index && index < tensor.size(d), "out of range");
    offset += index * tensor.stride(d++);
  }
  return tensor.data_ptr<T>()[offset];
}

/// Pairs the elements in row-major order, whatever the two shapes are.
inline void copy(const at::Tensor &to, const at::Tensor &from) {
  // ATen takes one view for two if their dimensions of size 1 have other strides.
  if (!to.is_same(from))
    to.squeeze().copy_(from.reshape_as(to).squeeze());
}

/// Resizes `out` and gives it these values, for every holder of it.
inline void assign(const at::Tensor &out, const at::Tensor &values) {
  const at::Tensor source = values.dim() == 0 ? values.unsqueeze(0) : values;
  out.resize_as_(source).copy_(source);
}

inline void assign(const at::Tensor &values, const at::Tensor &indices,
                   const std::tuple<at::Tensor, at::Tensor> &results) {
  assign(values, std::get<0>(results));
  assign(indices, std::get<1>(results));
}

/// As `assign`, but an `out` with as many elements keeps its shape.
inline void refill(const at::Tensor &out, const at::Tensor &values) {
  if (out.numel() == values.numel())
    out.copy_(values.reshape_as(out));
  else
    assign(out, values);
}

/// With no columns it is square.
inline void eye(const at::Tensor &out, int64_t rows, int64_t columns) {
  TORCH_CHECK(rows > 0, "eye needs a row");
  aten_compat::resize(out, rows, columns > 0 ? columns : rows).zero_().diagonal().fill_(1);
}

/// Halves go away from zero, where ATen takes them to even.
inline at::Tensor round(const at::Tensor &tensor) {
  const at::Tensor whole = tensor.trunc();
  return whole.add(tensor.sign()).where(tensor.frac().abs().ge(0.5), whole);
}

/// A negative `dim` means the first of size 3.
inline at::Tensor cross(const at::Tensor &a, const at::Tensor &b, int64_t dim) {
  TORCH_CHECK(a.is_same_size(b), "inconsistent tensor sizes");
  if (dim < 0)
    dim = std::find(a.sizes().begin(), a.sizes().end(), 3) - a.sizes().begin();
  return a.cross(b, dim);
}

/// A NaN is unequal even to itself, which at::equal does not keep.
inline bool equal(const at::Tensor &a, const at::Tensor &b) {
  return a.is_same_size(b) && a.eq(b).all().item<bool>();
}

/// Integers divide as in C.
template <typename Divisor>
at::Tensor divide(const at::Tensor &a, const Divisor &b) {
  return a.is_floating_point() ? a.div(b) : a.div(b, "trunc");
}

template <typename Accumulator>
Accumulator sum(const at::Tensor &tensor) {
  return tensor.sum(dtype_of<Accumulator>).template item<Accumulator>();
}

} // namespace aten_compat
