// Reference counts by hand, for a tensor whose data is used after its last at::Tensor has gone.
#pragma once

#include <ATen/core/Tensor.h>

#include <mutex>
#include <unordered_map>
#include <utility>

namespace aten_compat {
namespace detail {

struct Retained {
  std::mutex lock;
  /// Each tensor, and how often it is retained.
  std::unordered_map<const c10::TensorImpl *, std::pair<at::Tensor, size_t>> counts;
};

/// It is never destroyed, since CUDA may have shut down by then.
inline Retained &retained() {
  static auto *const all = new Retained;
  return *all;
}

} // namespace detail

/// Keeps `tensor` alive until a `release` of it, or else for good.
template <typename Tensor>
Tensor retain(Tensor tensor) {
  const at::Tensor &held = tensor;
  const std::lock_guard<std::mutex> guard(detail::retained().lock);
  ++detail::retained().counts.try_emplace(held.unsafeGetTensorImpl(), held, 0).first->second.second;
  return tensor;
}

/// Undoes one `retain`, if there was one.
inline void release(const at::Tensor &tensor) {
  const std::lock_guard<std::mutex> guard(detail::retained().lock);
  auto found = detail::retained().counts.find(tensor.unsafeGetTensorImpl());
  if (found != detail::retained().counts.end() && --found->second.second == 0)
    detail::retained().counts.erase(found);
}

} // namespace aten_compat
