#include "check.h"

namespace tensoriter {

CudaError::CudaError(cudaError_t code)
    : Error(std::string(cudaGetErrorName(code)) + ": " + cudaGetErrorString(code)), code_(code) {}

void check_cuda(cudaError_t code) {
  if (code == cudaSuccess)
    return;
  cudaGetLastError();
  throw CudaError(code);
}

namespace detail {
namespace {

Layout without_repeats(const Layout &layout) {
  Layout result{layout.data, layout.element_size};
  for (int d = 0; d < layout.ndim; ++d)
    if (layout.strides[d] != 0)
      result.push(layout.sizes[d], layout.strides[d]);
  return result;
}

/// Whether each index of `output` finds its own element in the broadcast `input`.
bool is_exact_alias(const Layout &output, const Layout &input) {
  if (output.data != input.data || output.element_size != input.element_size ||
      output.numel != input.numel)
    return false;
  for (int d = 0; d < input.ndim; ++d)
    if (input.sizes[d] != 1 && input.strides[d] != output.strides[d])
      return false;
  return true;
}

} // namespace

std::string describe(const Dims &dims) {
  std::string text = "[";
  for (int d = 0; d < dims.size(); ++d)
    text += (d == 0 ? "" : ", ") + std::to_string(dims[d]);
  return text + "]";
}

std::string describe_device(Device device) {
  return device == kHost ? "cpu" : "cuda:" + std::to_string(device);
}

void check_on_gpu(const char *op, Named operand) {
  if (operand.view.device() == kHost)
    refuse(op, operand.name, " is on cpu, but must be on a CUDA device");
}

void check_same_device(const char *op, Named a, Named b) {
  if (a.view.device() != b.view.device())
    refuse(op, b.name, " is on ", describe_device(b.view.device()), ", but ", a.name, " is on ",
           describe_device(a.view.device()));
}

void check_same_dtype(const char *op, Named a, Named b) {
  if (a.view.dtype() != b.view.dtype())
    refuse(op, b.name, " is ", name_of(b.view.dtype()), ", but ", a.name, " is ",
           name_of(a.view.dtype()));
}

void check_broadcasts_to(const char *op, Named input, Named output) {
  const Dims &from = input.view.sizes();
  const Dims &to = output.view.sizes();
  bool fits = from.size() <= to.size();
  for (int d = 0; fits && d < from.size(); ++d)
    fits = from[d] == 1 || from[d] == to[d + to.size() - from.size()];
  if (!fits)
    refuse(op, input.name, " has shape ", describe(from),
           ", which does not broadcast to the shape ", describe(to), " of ", output.name);
}

void check_no_repeats(const char *op, Named output) {
  const TensorView &view = output.view;
  for (int d = 0; view.numel() != 0 && d < view.ndim(); ++d)
    if (view.sizes()[d] > 1 && view.strides()[d] == 0)
      refuse(op, output.name, " repeats elements: it has shape ", describe(view.sizes()),
             " and strides ", describe(view.strides()));
}

bool is_dense(const Layout &layout) {
  return layout.end() - layout.begin() == layout.numel * layout.element_size &&
         !layout.may_overlap_itself();
}

void check_no_overlap(const char *op, Named output, Named input, Aliasing aliasing) {
  if (output.view.numel() == 0 || input.view.numel() == 0 ||
      output.view.device() != input.view.device())
    return;
  const Layout written = output.view.layout();
  const Layout read = input.view.layout();
  if (!ranges_meet(written, read) ||
      (aliasing == Aliasing::ExactIsAllowed && is_exact_alias(written, read)))
    return;
  const bool share_an_end =
      written.data == read.data || written.begin() == read.begin() || written.end() == read.end();
  if (share_an_end || (is_dense(written) && is_dense(without_repeats(read))))
    refuse(op, output.name, " (at ", output.view.data(), ", strides ",
           describe(output.view.strides()), ") overlaps ", input.name, " (at ", input.view.data(),
           ", strides ", describe(input.view.strides()), "); copy one of them first");
}

} // namespace detail
} // namespace tensoriter
