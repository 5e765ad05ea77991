#include "matchers/core/Headers.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {

using llvm::StringRef;

bool provides(StringRef included, StringRef header) {
  // Each row holds in every supported PyTorch.
  static constexpr std::pair<StringRef, StringRef> Brings[] = {
      {"torch/extension.h", "torch/all.h"},
      {"torch/extension.h", "math.h"},
      {"torch/torch.h", "torch/all.h"},
      {"torch/all.h", "torch/types.h"},
      {"torch/script.h", "torch/types.h"},
      {"torch/types.h", "ATen/ATen.h"},
      {"ATen/ATen.h", "ATen/Context.h"},
      {"ATen/ATen.h", "ATen/core/Tensor.h"},
      {"aten_compat/storage.h", "aten_compat/tensor.h"},
      {"aten_compat/values.h", "aten_compat/tensor.h"},
      {"aten_compat/views.h", "aten_compat/tensor.h"},
      {"aten_compat/tensor.h", "ATen/core/Tensor.h"},
      {"aten_compat/stable/module.h", "aten_compat/stable/box.h"},
      {"aten_compat/stable/module.h", "math.h"},
      {"aten_compat/stable/products.h", "aten_compat/stable/scalars.h"},
      {"aten_compat/stable/blas.h", "aten_compat/stable/gpu.h"},
      {"aten_compat/stable/blas.h", "cublas_v2.h"},
      {"aten_compat/stable/gpu.h", "cuda_runtime.h"},
      {"ATen/core/Tensor.h", "c10/util/Exception.h"},
      {"ATen/ATen.h", "ATen/TensorUtils.h"},
      {"ATen/Context.h", "c10/util/Exception.h"},
      {"ATen/Context.h", "cmath"},
      {"ATen/Context.h", "climits"},
      {"ATen/Context.h", "cstring"},
      {"ATen/cuda/CUDAContext.h", "ATen/cuda/Exceptions.h"},
      {"ATen/cuda/CUDAContext.h", "c10/cuda/CUDAStream.h"},
      {"ATen/cuda/CUDAContext.h", "c10/util/Logging.h"},
      {"ATen/cuda/CUDAApplyUtils.cuh", "ATen/cuda/CUDAContext.h"},
      {"ATen/cuda/CUDAApplyUtils.cuh", "ATen/cuda/Atomic.cuh"},
      {"ATen/cuda/CUDAApplyUtils.cuh", "ATen/ceil_div.h"},
      {"ATen/cuda/Exceptions.h", "ATen/Context.h"},
      {"ATen/cuda/Exceptions.h", "c10/cuda/CUDAException.h"},
      {"ATen/cuda/Exceptions.h", "cublas_v2.h"},
      {"ATen/cuda/Exceptions.h", "cusparse.h"},
      {"c10/cuda/CUDACachingAllocator.h", "c10/cuda/CUDAStream.h"},
      {"c10/cuda/CUDAGuard.h", "c10/cuda/CUDAStream.h"},
      {"c10/cuda/CUDAStream.h", "c10/cuda/CUDAException.h"},
      {"c10/cuda/CUDAException.h", "c10/util/Exception.h"},
      {"c10/cuda/CUDAException.h", "cuda.h"},
      {"c10/cuda/CUDAException.h", "cuda_runtime.h"},
      {"c10/util/Exception.h", "cassert"},
      {"c10/util/Exception.h", "cstdio"},
      {"c10/util/Exception.h", "cstdlib"},
      {"torch/all.h", "c10/util/Logging.h"},
      {"cublas_v2.h", "cuda_fp16.h"},
      {"cuda_runtime.h", "cuda_runtime_api.h"},
  };
  if (included == "ATen/ATen.h" && header.starts_with("ATen/ops/"))
    return true;
  if (included.starts_with("aten_compat/stable/") && header == "aten_compat/stable/aten.h")
    return true;
  // <stdio.h> does for <cstdio>.
  if (included.ends_with(".h") && header == "c" + included.drop_back(2).str())
    return true;
  return included == header || llvm::any_of(Brings, [&](const auto &row) {
           return row.first == included && provides(row.second, header);
         });
}

} // namespace thcm
