// A new TH tensor had no storage at all, and every ATen tensor has one. So an empty storage with a
// mark stands for none. It loses the mark when it is given memory.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

namespace aten_compat {

/// The mark: a deleter that is never called.
inline void no_storage(void *) {}

inline at::Tensor without_storage(const at::TensorOptions &options) {
  at::Tensor tensor = at::empty({0}, options);
  tensor.storage().set_data_ptr_noswap({nullptr, nullptr, &no_storage, tensor.device()});
  return tensor;
}

inline bool has_storage(const at::Tensor &tensor) {
  return tensor.storage().data_ptr().get_deleter() != &no_storage;
}

} // namespace aten_compat
