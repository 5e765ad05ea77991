// The gradients of a convolution, with the arguments of at::cudnn_convolution_backward_*.
// cuDNN's settings, which came last, are PyTorch's global ones now.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>

#include <array>
#include <tuple>
#include <vector>

namespace aten_compat {
namespace detail {

/// The gradient of the input at 0, and of the weight at 1.
template <size_t Which>
at::Tensor convolution_gradient(const at::Tensor &grad, const at::Tensor &input,
                                const at::Tensor &weight, at::IntArrayRef padding,
                                at::IntArrayRef stride, at::IntArrayRef dilation, int64_t groups) {
  const std::vector<int64_t> output_padding(padding.size(), 0);
  return std::get<Which>(at::convolution_backward(grad, input, weight, {}, stride, padding,
                                                  dilation, false, output_padding, groups,
                                                  {Which == 0, Which == 1, false}));
}

} // namespace detail

inline at::Tensor convolution_backward_input(at::IntArrayRef input_size, const at::Tensor &grad,
                                             const at::Tensor &weight, at::IntArrayRef padding,
                                             at::IntArrayRef stride, at::IntArrayRef dilation,
                                             int64_t groups, bool, bool, bool = true) {
  return detail::convolution_gradient<0>(grad, grad.new_empty({1}).expand(input_size), weight,
                                         padding, stride, dilation, groups);
}

inline at::Tensor convolution_backward_weight(at::IntArrayRef weight_size, const at::Tensor &grad,
                                              const at::Tensor &input, at::IntArrayRef padding,
                                              at::IntArrayRef stride, at::IntArrayRef dilation,
                                              int64_t groups, bool, bool, bool = true) {
  return detail::convolution_gradient<1>(grad, input, grad.new_empty({1}).expand(weight_size),
                                         padding, stride, dilation, groups);
}

// A transposed convolution is the gradient of a plain one, with the two ends exchanged.

inline at::Tensor convolution_transpose_backward_input(
    const at::Tensor &grad, const at::Tensor &weight, at::IntArrayRef padding,
    at::IntArrayRef stride, at::IntArrayRef dilation, int64_t groups, bool, bool, bool = true) {
  const std::vector<int64_t> output_padding(padding.size(), 0);
  return at::convolution(grad, weight, {}, stride, padding, dilation, false, output_padding,
                         groups);
}

inline at::Tensor
convolution_transpose_backward_weight(at::IntArrayRef weight_size, const at::Tensor &grad,
                                      const at::Tensor &input, at::IntArrayRef padding,
                                      at::IntArrayRef stride, at::IntArrayRef dilation,
                                      int64_t groups, bool, bool, bool = true) {
  return detail::convolution_gradient<1>(input, grad, grad.new_empty({1}).expand(weight_size),
                                         padding, stride, dilation, groups);
}

/// The gradients of the input and of the weight, as far as `wanted`.
inline std::tuple<at::Tensor, at::Tensor>
convolution_backward(const at::Tensor &input, const at::Tensor &grad, const at::Tensor &weight,
                     at::IntArrayRef padding, at::IntArrayRef stride, at::IntArrayRef dilation,
                     int64_t groups, bool, bool, bool, std::array<bool, 2> wanted) {
  const std::vector<int64_t> output_padding(padding.size(), 0);
  const auto all =
      at::convolution_backward(grad, input, weight, {}, stride, padding, dilation, false,
                               output_padding, groups, {wanted[0], wanted[1], false});
  return {std::get<0>(all), std::get<1>(all)};
}

inline std::tuple<at::Tensor, at::Tensor> convolution_transpose_backward(
    const at::Tensor &input, const at::Tensor &grad, const at::Tensor &weight,
    at::IntArrayRef padding, at::IntArrayRef output_padding, at::IntArrayRef stride,
    at::IntArrayRef dilation, int64_t groups, bool, bool, bool, std::array<bool, 2> wanted) {
  const auto all =
      at::convolution_backward(grad, input, weight, {}, stride, padding, dilation, true,
                               output_padding, groups, {wanted[0], wanted[1], false});
  return {std::get<0>(all), std::get<1>(all)};
}

} // namespace aten_compat
