// ATen's powers, and its matrix products with factors, by the stable ABI's C functions for each
// device.
#pragma once

#include "scalars.h"

#include <torch/csrc/inductor/aoti_torch/generated/c_shim_cpu.h>
#include <torch/csrc/inductor/aoti_torch/generated/c_shim_cuda.h>

#ifndef _WIN32
#include <dlfcn.h>
#endif

// A module need not be linked with PyTorch's CUDA library, so its functions are looked up.
#ifdef _WIN32
#define ATEN_ON_GPU(NAME) aoti_torch_cuda_##NAME
#else
#define ATEN_ON_GPU(NAME)                                                                          \
  reinterpret_cast<decltype(&aoti_torch_cuda_##NAME)>(                                             \
      dlsym(dlopen("libtorch_cuda.so", RTLD_LAZY | RTLD_NOLOAD), "aoti_torch_cuda_" #NAME))
#endif

/// The function of that name for the device of a tensor.
#define ATEN_FOR_DEVICE(TENSOR, NAME)                                                              \
  aten::for_device(TENSOR, aoti_torch_cpu_##NAME, [] {                                             \
    static const auto found = ATEN_ON_GPU(NAME);                                                   \
    return found;                                                                                  \
  })

namespace aten {

template <typename Function, typename Lookup>
Function *for_device(const Tensor &tensor, Function *on_cpu, const Lookup &on_gpu) {
  STD_TORCH_CHECK(tensor.is_cpu() || (tensor.is_cuda() && on_gpu()),
                  "the stable ABI has no such operator on ", tensor.device());
  return tensor.is_cpu() ? on_cpu : on_gpu();
}

/// The ABI's exponent is a real number, so a tensor of integers takes a whole one as a tensor.
inline Tensor pow(const Tensor &self, const Scalar &exponent) {
  if (!aten::is_floating_point(self) && !exponent.isFloatingPoint())
    return call("aten::pow", "Tensor_Tensor", self, Operand(exponent).beside(self));
  AtenTensorHandle result = nullptr;
  TORCH_ERROR_CODE_CHECK(
      ATEN_FOR_DEVICE(self, pow_Tensor_Scalar)(self.get(), exponent.toDouble(), &result));
  return Tensor(result);
}

inline Tensor addmm_out(const Tensor &out, const Tensor &self, const Tensor &a, const Tensor &b,
                        const Scalar &beta = 1, const Scalar &alpha = 1) {
  TORCH_ERROR_CODE_CHECK(ATEN_FOR_DEVICE(out, addmm_out)(out.get(), self.get(), a.get(), b.get(),
                                                         beta.toDouble(), alpha.toDouble()));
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
  TORCH_ERROR_CODE_CHECK(ATEN_FOR_DEVICE(out, baddbmm_out)(out.get(), self.get(), a.get(), b.get(),
                                                           beta.toDouble(), alpha.toDouble()));
  return out;
}

inline Tensor baddbmm_(const Tensor &self, const Tensor &a, const Tensor &b, const Scalar &beta = 1,
                       const Scalar &alpha = 1) {
  return keep_in(self, aten::baddbmm(self, a, b, beta, alpha));
}

inline Tensor addmv(const Tensor &self, const Tensor &matrix, const Tensor &vector,
                    const Scalar &beta = 1, const Scalar &alpha = 1) {
  AtenTensorHandle result = nullptr;
  TORCH_ERROR_CODE_CHECK(ATEN_FOR_DEVICE(matrix, addmv)(
      self.get(), matrix.get(), vector.get(), beta.toDouble(), alpha.toDouble(), &result));
  return Tensor(result);
}

inline Tensor addmv_(const Tensor &self, const Tensor &matrix, const Tensor &vector,
                     const Scalar &beta = 1, const Scalar &alpha = 1) {
  return keep_in(self, aten::addmv(self, matrix, vector, beta, alpha));
}

} // namespace aten
