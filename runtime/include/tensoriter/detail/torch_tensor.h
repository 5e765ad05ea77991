// What PyTorch's two tensor classes, ATen's and the stable one, have in common.
#pragma once

#include "layout.h"

struct __half;        // NOLINT(bugprone-reserved-identifier): CUDA's name
struct __nv_bfloat16; // NOLINT(bugprone-reserved-identifier)

namespace c10 {
struct Half;
struct BFloat16;
} // namespace c10

namespace tensoriter::detail {

/// ATen's name for an element type that legacy code spells otherwise.
template <class T>
struct AtenElement {
  using type = T;
};
template <>
struct AtenElement<char> {
  using type = int8_t;
};
template <>
struct AtenElement<long long> {
  using type = int64_t;
};
template <>
struct AtenElement<__half> {
  using type = c10::Half;
};
template <>
struct AtenElement<__nv_bfloat16> {
  using type = c10::BFloat16;
};

template <class T, class Tensor>
Layout torch_layout(const Tensor &tensor, void *data) {
  Layout layout{static_cast<char *>(data), sizeof(T)};
  for (int64_t d = tensor.dim() - 1; d >= 0; --d)
    layout.push(tensor.size(d), tensor.stride(d) * int64_t{sizeof(T)});
  return layout;
}

} // namespace tensoriter::detail
