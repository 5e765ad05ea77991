#pragma once

#include <ATen/ATen.h>

namespace at {

inline void assert_no_internal_overlap(TensorImpl *tensor, const std::string & = "") {
  TORCH_CHECK(!tensor->isExpanded(), "several elements of the output share one location");
}

} // namespace at
