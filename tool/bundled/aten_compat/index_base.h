#pragma once

namespace aten_compat {

/// Where this code's labels and other tensors of indices start. PyTorch's own start at 0.
constexpr int kIndexBase = 1;

} // namespace aten_compat
