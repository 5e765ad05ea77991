#include "matchers/core/Headers.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {

using llvm::StringRef;

bool provides(StringRef included, StringRef header) {
  // Each row holds in every supported PyTorch.
  static constexpr std::pair<StringRef, StringRef> Brings[] = {
      {"torch/extension.h", "torch/all.h"},
      {"torch/torch.h", "torch/all.h"},
      {"torch/all.h", "torch/types.h"},
      {"torch/script.h", "torch/types.h"},
      {"torch/types.h", "ATen/ATen.h"},
      {"ATen/ATen.h", "c10/util/Exception.h"},
      {"ATen/cuda/CUDAContext.h", "ATen/cuda/Exceptions.h"},
      {"ATen/cuda/CUDAContext.h", "c10/cuda/CUDAStream.h"},
      {"ATen/cuda/Exceptions.h", "c10/cuda/CUDAException.h"},
      {"ATen/cuda/Exceptions.h", "cublas_v2.h"},
      {"c10/cuda/CUDAException.h", "c10/util/Exception.h"},
  };
  return included == header || llvm::any_of(Brings, [&](const auto &row) {
           return row.first == included && provides(row.second, header);
         });
}

} // namespace thcm
