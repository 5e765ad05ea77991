// Chooses the route of a copy: a memcpy, a kernel, or a kernel beside a staged host transfer.
#include "tensoriter/ops.h"

#include "check.h"
#include "kernels.h"
#include "tensoriter/detail/platform.cuh"

#include <memory>

namespace tensoriter {
namespace {

using detail::Iteration;
using detail::Layout;

/// Whether one memcpy of the source's range does it all.
bool is_plain(const TensorView &dst, const TensorView &src) {
  if (dst.dtype() != src.dtype() || dst.numel() != src.numel())
    return false;
  const Layout to = dst.layout();
  const Layout from = src.layout();
  for (int d = 0; d < from.ndim; ++d)
    if (from.sizes[d] != 1 && from.strides[d] != to.strides[d])
      return false;
  return is_dense(to);
}

size_t bytes_of(const TensorView &view) {
  return static_cast<size_t>(view.numel()) * element_size(view.dtype());
}

void copy_plainly(cudaStream_t stream, const TensorView &dst, const TensorView &src) {
  void *to = const_cast<char *>(dst.layout().begin());
  const void *from = src.layout().begin();
  if (dst.device() == kHost || src.device() == kHost) {
    check_cuda(cudaMemcpyAsync(to, from, bytes_of(dst), cudaMemcpyDefault, stream));
  } else if (to != from) {
    detail::copy_bytes(to, dst.device(), from, src.device(), bytes_of(dst), stream);
    check_cuda(detail::take_error());
  }
}

void copy_by_kernel(cudaStream_t stream, const TensorView &dst, const TensorView &src) {
  detail::copy_kernel(stream, TensorIteratorConfig("copy")
                                  .add_output(dst)
                                  .add_input(src)
                                  .set_check_mem_overlap(false)
                                  .build());
}

/// Both have one shape and dtype.
void copy_on_host(const TensorView &dst, const TensorView &src) {
  const Layout layouts[] = {dst.layout(), src.layout()};
  Iteration iteration;
  iteration.pair(layouts, 2);
  iteration.simplify(0);
  const bool by_rows = iteration.is_contiguous_in(0, 0) && iteration.is_contiguous_in(0, 1);
  const int64_t run = by_rows ? iteration.dims[0].size : 1;
  int64_t position[kMaxDims] = {};
  for (int64_t left = iteration.numel(); left > 0; left -= run) {
    std::memcpy(iteration.data[0], iteration.data[1], run * iteration.element_size[0]);
    for (int d = by_rows ? 1 : 0; d < iteration.ndim; ++d) {
      const Iteration::Dim &dim = iteration.dims[d];
      const int64_t step = position[d] + 1 < dim.size ? 1 : -position[d];
      position[d] += step;
      iteration.data[0] += step * dim.strides[0];
      iteration.data[1] += step * dim.strides[1];
      if (step > 0)
        break;
    }
  }
}

/// A host view as `device` addresses it, if it is pinned.
std::optional<TensorView> mapped_to(Device device, const TensorView &host) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, host.data()));
  if (attributes.devicePointer == nullptr || attributes.type == cudaMemoryTypeUnregistered)
    return std::nullopt;
  return TensorView(attributes.devicePointer, host.dtype(), device, host.sizes(), host.strides());
}

/// Kernels cannot reach pageable memory. It crosses the bus as one dense block, which the host
/// packs or unpacks if it has gaps, and a kernel does the casting and the reordering.
void copy_staged(cudaStream_t stream, const TensorView &dst, const TensorView &src, Device device) {
  const bool is_upload = src.device() == kHost;
  const TensorView &host = is_upload ? src : dst;

  std::unique_ptr<Complex<double>[]> packed; // aligned for every dtype
  TensorView block = host;
  if (!is_dense(host.layout())) {
    packed = std::make_unique<Complex<double>[]>(bytes_of(host) / sizeof(Complex<double>) + 1);
    block = TensorView(packed.get(), host.dtype(), kHost, host.sizes());
  }
  detail::Scratch scratch;
  if (!scratch.reserve(bytes_of(block), stream))
    check_cuda(detail::take_error());
  const Layout layout = block.layout();
  const TensorView staged(static_cast<char *>(scratch.data()) + (layout.data - layout.begin()),
                          block.dtype(), device, block.sizes(), block.strides());

  if (is_upload) {
    if (packed)
      copy_on_host(block, host);
    copy_plainly(stream, staged, block);
    copy_by_kernel(stream, dst, staged);
  } else {
    copy_by_kernel(stream, staged, src);
    copy_plainly(stream, block, staged);
  }
  check_cuda(cudaStreamSynchronize(stream));
  if (packed && !is_upload)
    copy_on_host(host, block);
}

void copy_with_host(cudaStream_t stream, const TensorView &dst, const TensorView &src,
                    Device device, bool non_blocking) {
  const bool is_upload = src.device() == kHost;
  const std::optional<TensorView> mapped = mapped_to(device, is_upload ? src : dst);
  if (is_plain(dst, src)) {
    copy_plainly(stream, dst, src);
  } else if (mapped) {
    copy_by_kernel(stream, is_upload ? dst : *mapped, is_upload ? *mapped : src);
  } else {
    copy_staged(stream, dst, src, device);
    return;
  }
  if (!non_blocking)
    check_cuda(cudaStreamSynchronize(stream));
}

} // namespace

void copy(cudaStream_t stream, const TensorView &dst, const TensorView &src, bool non_blocking) {
  const detail::Named to{"dst", dst};
  const detail::Named from{"src", src};
  const bool with_host = dst.device() == kHost || src.device() == kHost;
  const Device device = src.device() == kHost ? dst.device() : src.device();
  if (device == kHost)
    detail::refuse("copy", "dst and src are both on cpu, but one must be on a CUDA device");
  check_broadcasts_to("copy", from, to);
  check_no_repeats("copy", to);
  check_no_overlap("copy", to, from, detail::Aliasing::ExactIsAllowed);
  if (dst.numel() == 0)
    return;
  const bool plain = is_plain(dst, src);
  if (!plain && !with_host)
    check_same_device("copy (with a cast, gaps or another order)", to, from);

  const detail::DeviceGuard guard(device);
  check_cuda(detail::take_error());
  if (with_host)
    copy_with_host(stream, dst, src, device, non_blocking);
  else if (plain)
    copy_plainly(stream, dst, src);
  else
    copy_by_kernel(stream, dst, src);
}

void deep_copy(cudaStream_t stream, const TensorView &dst, const TensorView &src) {
  const detail::Named to{"dst", dst};
  const detail::Named from{"src", src};
  check_on_gpu("deep_copy", to);
  check_same_device("deep_copy", to, from);
  check_same_dtype("deep_copy", to, from);
  if (dst.sizes() != src.sizes())
    detail::refuse("deep_copy", "src has shape ", detail::describe(src.sizes()),
                   ", but dst has shape ", detail::describe(dst.sizes()));
  check_no_overlap("deep_copy", to, from, detail::Aliasing::Forbidden);
  copy(stream, dst, src);
}

} // namespace tensoriter
