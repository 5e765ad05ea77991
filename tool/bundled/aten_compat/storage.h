// TH's storages. One is a flat tensor that stands for all of the memory under it, however much that
// has grown since. An undefined tensor is a null storage.
#pragma once

#include "no_storage.h"
#include "strided.h"
#include "tensor.h"

namespace aten_compat {

template <typename T>
at::Tensor new_storage(at::DeviceType device, int64_t size = 0) {
  return at::empty({size}, at::TensorOptions(device).dtype(dtype_of<T>));
}

inline at::Tensor storage_or_null(const at::Tensor &tensor) {
  return has_storage(tensor) ? storage_of(tensor) : at::Tensor();
}

inline bool same_storage(const at::Tensor &a, const at::Tensor &b) {
  return a.defined() && b.defined() ? a.is_alias_of(b) : a.defined() == b.defined();
}

inline int64_t storage_size(const at::Tensor &storage) {
  return static_cast<int64_t>(storage.storage().nbytes() / storage.itemsize());
}

template <typename T>
T *storage_data(const at::Tensor &storage) {
  return static_cast<T *>(storage.storage().mutable_data());
}

/// An element of a host storage.
template <typename T>
T &storage_element(const at::Tensor &storage, int64_t index) {
  TORCH_CHECK(0 <= index && index < storage_size(storage), "out of bounds");
  return storage_data<T>(storage)[index];
}

/// Keeps the elements that still fit. Unlike `resize_`, it also shrinks the memory.
inline void resize_storage(const at::Tensor &storage, int64_t size) {
  TORCH_CHECK(storage.storage().resizable(), "this storage cannot be resized");
  const at::Tensor moved = at::empty({size}, storage.options());
  const int64_t kept = std::min(size, storage_size(storage));
  moved.narrow(0, 0, kept).copy_(storage_of(storage).narrow(0, 0, kept));
  storage.storage().set_data_ptr_noswap(std::move(moved.storage().mutable_data_ptr()));
  storage.storage().set_nbytes(moved.nbytes());
  storage.set_(storage.storage());
}

/// `from` may be longer.
inline void copy_storage(const at::Tensor &to, const at::Tensor &from) {
  storage_of(to).copy_(storage_of(from).narrow(0, 0, storage_size(to)));
}

namespace detail {

/// Points `tensor` at `storage`, or at a new one if that is null, and then lets `resize` shape it.
template <typename Resize>
at::Tensor repoint(const at::Tensor &tensor, const at::Tensor &storage, int64_t offset,
                   const Resize &resize) {
  const at::Tensor moved = without_storage(tensor.options());
  moved.set_(storage.defined() ? storage.storage() : moved.storage(), offset, {0}, {1});
  return tensor.set_(resize(moved));
}

/// Each size is followed by its stride.
template <typename Resize>
at::Tensor repoint(const at::Tensor &tensor, const at::Tensor &storage, int64_t offset,
                   at::IntArrayRef pairs, Resize resize) {
  at::DimVector sizes, strides;
  for (size_t i = 0; i < pairs.size(); ++i)
    (i % 2 ? strides : sizes).push_back(pairs[i]);
  return repoint(tensor, storage, offset, [&](const at::Tensor &moved) {
    return resize(moved, static_cast<int64_t>(sizes.size()), sizes.data(), strides.data());
  });
}

} // namespace detail

inline at::Tensor set_storage(const at::Tensor &tensor, const at::Tensor &storage, int64_t offset,
                              const at::Tensor &sizes, const at::Tensor &strides) {
  return detail::repoint(tensor, storage, offset,
                         [&](const at::Tensor &moved) { return resize_to(moved, sizes, strides); });
}

/// After the offset come a size and a stride for each dimension.
template <typename... Pairs>
at::Tensor set_storage(const at::Tensor &tensor, const at::Tensor &storage, int64_t offset,
                       int64_t size, Pairs... pairs) {
  return detail::repoint(tensor, storage, offset, {size, static_cast<int64_t>(pairs)...},
                         resize_nd);
}

/// The same from PyTorch 1.0 on, where 0 is a size.
template <typename... Pairs>
at::Tensor set_strided(const at::Tensor &tensor, const at::Tensor &storage, int64_t offset,
                       Pairs... pairs) {
  return detail::repoint(tensor, storage, offset, {static_cast<int64_t>(pairs)...}, resize_strided);
}

} // namespace aten_compat
