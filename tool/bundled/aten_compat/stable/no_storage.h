// A new TH tensor had no storage at all. The stable ABI cannot mark one, so a storage of no bytes
// stands for none.
#pragma once

#include "aten.h"

namespace aten_compat {

inline aten::Tensor without_storage(const aten::TensorOptions &options) {
  return torch::stable::empty({0}, options.dtype_opt, options.layout_opt, options.device_opt);
}

inline bool has_storage(const aten::Tensor &tensor) {
  int64_t bytes = 0;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_storage_size(tensor.get(), &bytes));
  return bytes > 0;
}

} // namespace aten_compat
