// ATen's powers, and its matrix products with factors, by the stable ABI's C functions for each
// device.
#pragma once

#include "scalars.h"

#include <torch/csrc/inductor/aoti_torch/generated/c_shim_cpu.h>
#include <torch/csrc/inductor/aoti_torch/generated/c_shim_cuda.h>

// A module that is not linked with PyTorch's CUDA library still loads.
#ifdef __GNUC__
#pragma weak aoti_torch_cuda_addmm_out
#pragma weak aoti_torch_cuda_addmv
#pragma weak aoti_torch_cuda_pow_Tensor_Scalar
#pragma weak aoti_torch_cuda_baddbmm_out
#endif

namespace aten {

/// The function for the device of `tensor`.
template <typename Function>
Function *for_device(const Tensor &tensor, Function *on_cpu, Function *on_gpu) {
  STD_TORCH_CHECK(tensor.is_cpu() || (tensor.is_cuda() && on_gpu), "this operator on ",
                  tensor.device(), " needs a module that is built as a CUDAExtension");
  return tensor.is_cpu() ? on_cpu : on_gpu;
}

/// The ABI's exponent is a real number, so a tensor of integers takes a whole one as a tensor.
inline Tensor pow(const Tensor &self, const Scalar &exponent) {
  if (!aten::is_floating_point(self) && !exponent.isFloatingPoint())
    return call("aten::pow", "Tensor_Tensor", self, Operand(exponent).beside(self));
  AtenTensorHandle result = nullptr;
  TORCH_ERROR_CODE_CHECK(
      for_device(self, aoti_torch_cpu_pow_Tensor_Scalar,
                 aoti_torch_cuda_pow_Tensor_Scalar)(self.get(), exponent.toDouble(), &result));
  return Tensor(result);
}

inline Tensor addmm_out(const Tensor &out, const Tensor &self, const Tensor &a, const Tensor &b,
                        const Scalar &beta = 1, const Scalar &alpha = 1) {
  TORCH_ERROR_CODE_CHECK(for_device(out, aoti_torch_cpu_addmm_out, aoti_torch_cuda_addmm_out)(
      out.get(), self.get(), a.get(), b.get(), beta.toDouble(), alpha.toDouble()));
  return out;
}

inline Tensor addmm(const Tensor &self, const Tensor &a, const Tensor &b, const Scalar &beta = 1,
                    const Scalar &alpha = 1) {
  return aten::addmm_out(torch::stable::new_empty(a, {0}), self, a, b, beta, alpha);
}

inline Tensor addmm_(const Tensor &self, const Tensor &a, const Tensor &b, const Scalar &beta = 1,
                     const Scalar &alpha = 1) {
  STD_TORCH_CHECK(self.dim() == 2 && self.size(0) == a.size(0) && self.size(1) == b.size(-1),
                  "addmm_: ", self.sizes(), " is not the shape of the product");
  return aten::addmm_out(self, self, a, b, beta, alpha);
}

inline Tensor baddbmm(const Tensor &self, const Tensor &a, const Tensor &b, const Scalar &beta = 1,
                      const Scalar &alpha = 1) {
  Tensor out = torch::stable::new_empty(a, {0});
  TORCH_ERROR_CODE_CHECK(for_device(out, aoti_torch_cpu_baddbmm_out, aoti_torch_cuda_baddbmm_out)(
      out.get(), self.get(), a.get(), b.get(), beta.toDouble(), alpha.toDouble()));
  return out;
}

inline Tensor baddbmm_(const Tensor &self, const Tensor &a, const Tensor &b, const Scalar &beta = 1,
                       const Scalar &alpha = 1) {
  return keep_in(self, aten::baddbmm(self, a, b, beta, alpha));
}

inline Tensor addmv(const Tensor &self, const Tensor &matrix, const Tensor &vector,
                    const Scalar &beta = 1, const Scalar &alpha = 1) {
  AtenTensorHandle result = nullptr;
  TORCH_ERROR_CODE_CHECK(for_device(matrix, aoti_torch_cpu_addmv, aoti_torch_cuda_addmv)(
      self.get(), matrix.get(), vector.get(), beta.toDouble(), alpha.toDouble(), &result));
  return Tensor(result);
}

inline Tensor addmv_(const Tensor &self, const Tensor &matrix, const Tensor &vector,
                     const Scalar &beta = 1, const Scalar &alpha = 1) {
  return keep_in(self, aten::addmv(self, matrix, vector, beta, alpha));
}

} // namespace aten
