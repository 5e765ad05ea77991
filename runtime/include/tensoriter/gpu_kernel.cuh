// Runs a function of values over a TensorIterator.
#pragma once

#include "apply.cuh"
#include "detail/cast_ports.cuh"

/// Marks a lambda for gpu_kernel(), which reads its signature on the host. Needs --extended-lambda.
#define TENSORITER_LAMBDA __host__ __device__

namespace tensoriter {
namespace detail {

/// Throws ArgumentError unless the iterator has an output and `arity` inputs.
void check_arity(const TensorIterator &iter, int arity);

/// Throws ArgumentError unless the view holds `dtype`, on a GPU.
void check_apply_operand(const TensorView &view, DType dtype);

template <class... T>
struct Types {};

template <class F>
struct Signature : Signature<decltype(&F::operator())> {};
template <class F, class R, class... Args>
struct Signature<R (F::*)(Args...) const> {
  using Result = R;
  using Arguments = Types<std::decay_t<Args>...>;
  using Indices = std::make_integer_sequence<int, sizeof...(Args)>;
};
template <class F, class R, class... Args>
struct Signature<R (F::*)(Args...) const noexcept> : Signature<R (F::*)(Args...) const> {};

/// Gives a function of values the pointer interface that the kernels call.
template <class F, class... Args>
struct ByValue {
  F f;

  template <class Out, class... In>
  TENSORITER_DEVICE void operator()(Out *out, In *...in) const {
    *out = convert<Out>(f(convert<Args>(*in)...));
  }
};

/// Out and Stored are the dtypes that need no cast. The function itself takes Args.
template <class Out, class... Stored, class... Args, int... I, class F>
void run_kernel(cudaStream_t stream, const TensorIterator &iter, const F &f, Types<Stored...>,
                Types<Args...>, std::integer_sequence<int, I...>) {
  check_arity(iter, sizeof...(Args));
  if (iter.numel() == 0)
    return;
  const DeviceGuard guard(iter.device());
  check_cuda(take_error());
  const ByValue<F, Args...> op{f};
  const Launcher<ByValue<F, Args...>> launcher{stream, op};
  if (iter.dtype(0) == dtype_of<Out> &&
      ((iter.dtype(I + 1) == dtype_of<Stored> && !iter.is_cpu_scalar(I + 1)) && ...))
    dispatch(iter.iteration(), launcher, Port<0, Out, Access::Out>{},
             Port<I + 1, Stored, Access::In>{}...);
  else
    dispatch(iter.iteration(), launcher, CastOut<Out>(iter), CastIn<I + 1, Stored, Args>(iter)...);
  check_cuda(take_error());
}

template <class T, class>
using Repeat = T;
template <class T, class... Args>
Types<Repeat<T, Args>...> repeat(Types<Args...>) {
  return {};
}

} // namespace detail

/// output = f(inputs...), in one kernel. An operand whose dtype is not the one in f's signature is
/// cast as it is loaded or stored.
template <class F>
void gpu_kernel(cudaStream_t stream, const TensorIterator &iter, const F &f) {
  using Signature = detail::Signature<F>;
  const typename Signature::Arguments arguments;
  detail::run_kernel<typename Signature::Result>(stream, iter, f, arguments, arguments,
                                                 typename Signature::Indices{});
}

/// As gpu_kernel(), for tensors of T and a function of opmath_t<T>. CPU scalars keep the
/// function's precision.
template <class T, class F>
void opmath_gpu_kernel(cudaStream_t stream, const TensorIterator &iter, const F &f) {
  using Signature = detail::Signature<F>;
  const typename Signature::Arguments arguments;
  detail::run_kernel<T>(stream, iter, f, detail::repeat<T>(arguments), arguments,
                        typename Signature::Indices{});
}

/// Lets THC's face take views: apply(stream, out<float>(view), ...).
template <>
struct Adapter<TensorView> {
  template <class T>
  using element = T;

  template <class T>
  static detail::Layout layout(const TensorView &view) {
    detail::check_apply_operand(view, dtype_of<T>);
    return view.layout();
  }
};

} // namespace tensoriter
