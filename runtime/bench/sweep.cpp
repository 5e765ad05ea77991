// The sweep's contenders, as operators for sweep.py. They loop here, so no time includes Python.
#include "peers.h"
#include "tensoriter/aten_view.h"
#include "tensoriter/ops.h"

#include <ATen/ATen.h>
#include <torch/library.h>

namespace tensoriter::bench {
namespace {

/// Gives the answer of `equal`, and otherwise true.
using Call = std::function<bool()>;

template <class Work>
Call always_true(Work work) {
  return [=] {
    work();
    return true;
  };
}

Call by_pytorch(const std::string &op, at::TensorList t) {
  if (op == "copy")
    return always_true([=] { t[0].copy_(t[1]); });
  if (op == "neg")
    return always_true([=] { at::neg_outf(t[1], const_cast<at::Tensor &>(t[0])); });
  if (op == "add")
    return always_true([=] { at::add_outf(t[1], t[2], 1, const_cast<at::Tensor &>(t[0])); });
  if (op == "ported")
    return always_true(
        [=] { at::threshold_backward_outf(t[2], t[1], 0, const_cast<at::Tensor &>(t[0])); });
  TORCH_CHECK(op == "equal", "the sweep has no operator ", op);
  return [=] { return at::equal(t[0], t[1]); };
}

Call by_tensoriter(const std::string &op, at::TensorList t) {
  if (op == "copy")
    return always_true([=] { copy(nullptr, view_of(t[0]), view_of(t[1])); });
  if (op == "neg")
    return always_true([=] { neg(nullptr, view_of(t[0]), view_of(t[1])); });
  if (op == "add")
    return always_true([=] { add(nullptr, view_of(t[0]), view_of(t[1]), view_of(t[2])); });
  if (op == "ported")
    return always_true(
        [=] { ported_threshold_backward(view_of(t[0]), view_of(t[1]), view_of(t[2])); });
  TORCH_CHECK(op == "equal", "the sweep has no operator ", op);
  return [=] { return equal(nullptr, view_of(t[0]), view_of(t[1])); };
}

Call contender(const std::string &op, bool ours, at::TensorList operands) {
  return ours ? by_tensoriter(op, operands) : by_pytorch(op, operands);
}

bool call_once(const std::string &op, bool ours, at::TensorList operands) {
  return contender(op, ours, operands)();
}

/// The mean of `calls` calls between two events. One more call before them fills the queue.
double microseconds(const std::string &op, bool ours, at::TensorList operands, int64_t calls) {
  const Call call = contender(op, ours, operands);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check_cuda(cudaEventCreate(&start));
  check_cuda(cudaEventCreate(&stop));
  call();
  check_cuda(cudaEventRecord(start));
  for (int64_t i = 0; i < calls; ++i)
    call();
  check_cuda(cudaEventRecord(stop));
  check_cuda(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check_cuda(cudaEventElapsedTime(&milliseconds, start, stop));
  check_cuda(cudaEventDestroy(start));
  check_cuda(cudaEventDestroy(stop));
  return 1000.0 * milliseconds / static_cast<double>(calls);
}

} // namespace

TORCH_LIBRARY(tensoriter_sweep, library) {
  library.def("call", call_once);
  library.def("microseconds", microseconds);
}

} // namespace tensoriter::bench
