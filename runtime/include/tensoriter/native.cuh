// What cwrap's generated wrappers and THC's checks did, for operators that have left them.
// It keeps to the part of ATen that did not change while THC's tensors were TensorImpls.
#pragma once

#include <ATen/ATen.h>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/Exceptions.h>
#include <THC/THCGeneral.h>

#include "thc.cuh"

namespace tensoriter {

// Overloads, and not an Adapter: aten.cuh has one for at::Tensor, and a program may link both.

template <class T>
auto in(const at::Tensor &tensor) {
  return in<T>(tensor.unsafeGetTensorImpl());
}

template <class T>
auto out(const at::Tensor &tensor) {
  return out<T>(tensor.unsafeGetTensorImpl());
}

template <class T>
auto inout(const at::Tensor &tensor) {
  return inout<T>(tensor.unsafeGetTensorImpl());
}

template <class T>
auto maybe_out(const at::Tensor &tensor) {
  return maybe_out<T>(tensor.unsafeGetTensorImpl());
}

namespace native {

template <class T, class... Types>
constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

/// The type that THC accumulates `T` in.
template <class T>
using accreal_t = std::conditional_t<std::is_integral_v<T>, int64_t,
                                     std::conditional_t<std::is_same_v<T, double>, double, float>>;

/// A value beyond float's range becomes an infinity here, where Scalar::to<float> would throw.
template <class T>
accreal_t<T> to_accreal(at::Scalar value) {
  using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, double>;
  return static_cast<accreal_t<T>>(value.to<Wide>());
}

template <class T>
bool holds(const at::Tensor &tensor) {
  return tensor.defined() && tensor.unsafeGetTensorImpl()->dtype().template Match<T>();
}

/// Calls `body` with a value of the one of the types that `tensor` holds.
template <class T, class... Others, class Body>
auto dispatch(const at::Tensor &tensor, const char *op, const Body &body) {
  if constexpr (sizeof...(Others) > 0) {
    if (!holds<T>(tensor))
      return dispatch<Others...>(tensor, op, body);
  } else if (!holds<T>(tensor)) {
    AT_ERROR(op, " not supported on CUDA for ", tensor.scalar_type());
  }
  return body(T());
}

template <class T>
void check_operand(const at::Tensor &tensor, const char *name, const char *op) {
  if (!tensor.defined() || !tensor.is_cuda() || tensor.is_sparse())
    AT_ERROR("Expected a dense CUDA tensor for argument '", name, "' in call to ", op);
  if (!holds<T>(tensor))
    AT_ERROR("Expected object of scalar type ", caffe2::TypeMeta::Make<T>().name(),
             " but got scalar type ", tensor.scalar_type(), " for argument '", name,
             "' in call to ", op);
}

template <class... Tensors>
void check_unnamed([[maybe_unused]] const char *op, [[maybe_unused]] const Tensors &...tensors) {
#ifdef BUILD_NAMEDTENSOR
  if ((tensors.has_names() || ...))
    AT_ERROR(op, " is not yet supported with named tensors");
#endif
}

template <class... Tensors>
bool on_current_device(const Tensors &...tensors) {
  return (detail::is_current_device(static_cast<int>(tensors.get_device())) && ...);
}

inline void check_same_numel(const at::Tensor &a, const at::Tensor &b) {
  if (a.numel() != b.numel())
    AT_ERROR("tensors have different number of elements: ", a.numel(), " and ", b.numel());
}

inline void check_same_sizes(const at::Tensor &a, const at::Tensor &b) {
  if (!a.sizes().equals(b.sizes()))
    AT_ERROR("shapes do not match: ", a.sizes(), " and ", b.sizes());
}

// A Tensor is a handle, and some versions change one only through a non-const handle.
// NOLINTBEGIN(performance-unnecessary-value-param)

/// A tensor that has the sizes already keeps its strides.
inline void resize_like(at::Tensor tensor, const at::Tensor &model) {
  if (!tensor.sizes().equals(model.sizes()))
    tensor.resize_(model.sizes());
}

inline void share_storage(at::Tensor tensor, const at::Tensor &source) {
  if (!tensor.is_same(source))
    tensor.set_(source);
}

// NOLINTEND(performance-unnecessary-value-param)

/// A result of one element becomes 0-dim if all of `inputs` are.
template <class... Tensors>
void maybe_zero_dim(at::Tensor &result, const Tensors &...inputs) {
  if (((inputs.dim() == 0) && ...) && result.dim() == 1 && result.numel() == 1)
    result.resize_({});
}

/// THC's face asks a state for its streams, and THC's own had none to give by 2020.
struct Streams {
  friend cudaStream_t THCState_getCurrentStream(Streams * /*state*/) {
    return at::cuda::getCurrentCUDAStream();
  }
  friend cudaStream_t THCState_getCurrentStreamOnDevice(Streams * /*state*/, int device) {
    return at::cuda::getCurrentCUDAStream(device);
  }
};

template <class T>
bool equal_values(const at::Tensor &a, const at::Tensor &b) {
  if (!on_current_device(a, b))
    AT_ERROR("arguments are located on different GPUs");
  Streams streams;
  return thc::equal<T>(&streams, a.unsafeGetTensorImpl(), b.unsafeGetTensorImpl()) != 0;
}

/// False, with nothing written, where apply() would be.
template <class T>
bool negate_values(const at::Tensor &result, const at::Tensor &input) {
  return tensoriter::apply(at::cuda::getCurrentCUDAStream(), out<T>(result), in<T>(input),
                           detail::Negate{});
}

/// Between any two of `Types`, and any two devices.
template <class... Types>
void copy_values(const at::Tensor &to, const at::Tensor &from) {
  dispatch<Types...>(to, "copy", [&](auto to_element) {
    using To = decltype(to_element);
    check_operand<To>(to, "self", "copy");
    dispatch<Types...>(from, "copy", [&](auto from_element) {
      using From = decltype(from_element);
      check_operand<From>(from, "src", "copy");
      Streams streams;
      thc::copy<To, From>(&streams, to.unsafeGetTensorImpl(), from.unsafeGetTensorImpl());
    });
  });
}

} // namespace native
} // namespace tensoriter
