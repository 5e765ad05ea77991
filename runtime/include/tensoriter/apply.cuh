// THC's face: operands pair by element count, nothing is resized, and the result is a bool.
// Include thc.cuh or aten.cuh, which add an adapter for their kind of tensor.
#pragma once

#include "detail/launch.cuh"

#include <type_traits>

namespace tensoriter {

/// Specialised for each kind of tensor, with
///   template <class T> using element = ...;  // T, or the tensor's own type if T is void
///   template <class T> static detail::Layout layout(const Tensor &);
template <class Tensor, class = void>
struct Adapter;

/// A tensor, its element type, and what the functor does to it.
template <class T, detail::Access A>
struct Operand {
  static_assert(!std::is_void_v<T>, "this tensor has no static type: write in<T>(tensor)");
  using value_type = T;
  static constexpr detail::Access kAccess = A;
  static constexpr bool kWrites = A != detail::Access::In;
  detail::Layout layout;
};

namespace detail {

template <class T, Access A, class Tensor>
auto mark(const Tensor &tensor) {
  using Element = std::remove_cv_t<typename Adapter<Tensor>::template element<T>>;
  return Operand<Element, A>{Adapter<Tensor>::template layout<Element>(tensor)};
}

struct Assign {
  template <class T>
  TENSORITER_DEVICE void operator()(T *to, T *from) const {
    *to = *from;
  }
};

/// Where `to` overlaps itself, one of the writers wins.
template <int Size>
void copy_elements(cudaStream_t stream, const Layout &to, const Layout &from) {
  const Layout layouts[] = {to, from};
  launch(stream, Paired<2>(layouts), Assign{}, AddressPort<0, Bits<Size>>{},
         AddressPort<1, Bits<Size>>{});
}

/// A contiguous stand-in for a written operand that overlaps itself, so that the functor sees each
/// element once, with its old value.
template <class Marked>
class StandIn {
public:
  /// Points `layout` at the stand-in, if it needs one. False if there is no memory for it.
  bool open([[maybe_unused]] cudaStream_t stream, [[maybe_unused]] Layout &layout) {
    if constexpr (Marked::kWrites) {
      if (layout.may_overlap_itself()) {
        if (!scratch_.reserve(layout.numel * kSize, stream))
          return false;
        const Layout copy = Layout::contiguous(scratch_.data(), kSize, layout.numel);
        copy_elements<kSize>(stream, copy, layout);
        layout = copy;
      }
    }
    return true;
  }

  void close([[maybe_unused]] cudaStream_t stream, [[maybe_unused]] const Layout &original,
             [[maybe_unused]] const Layout &copy) const {
    if constexpr (Marked::kWrites)
      if (scratch_.data() != nullptr)
        copy_elements<kSize>(stream, original, copy);
  }

private:
  static constexpr int kSize = sizeof(typename Marked::value_type);
  Scratch scratch_;
};

template <bool ByAddress, class Indices, class... Marked>
struct Apply;

template <bool ByAddress, int... I, class... Marked>
struct Apply<ByAddress, std::integer_sequence<int, I...>, Marked...> {
  static constexpr int N = sizeof...(Marked);

  template <class Op>
  static bool run(cudaStream_t stream, const Op &op, const Marked &...marked) {
    Layout layouts[] = {marked.layout...};
    for (const Layout &layout : layouts)
      if (layout.numel != layouts[0].numel || layout.ndim > kMaxDims)
        return false;
    return layouts[0].numel == 0 ||
           run_with_stand_ins(stream, op, layouts, marked..., StandIn<Marked>()...);
  }

private:
  template <class Op>
  static bool run_with_stand_ins(cudaStream_t stream, const Op &op, Layout (&layouts)[N],
                                 const Marked &...marked, StandIn<Marked> &&...stand_ins) {
    if (!(stand_ins.open(stream, layouts[I]) && ...))
      return false;
    launch_on(stream, op, layouts);
    (stand_ins.close(stream, marked.layout, layouts[I]), ...);
    return true;
  }

  template <class Op>
  static void launch_on(cudaStream_t stream, const Op &op, const Layout (&layouts)[N]) {
    Iteration iteration;
    if (!iteration.pair(layouts, N) || (!ByAddress && outputs_alias(layouts))) {
      launch(stream, Paired<N>(layouts), op, AddressPort<I, typename Marked::value_type>{}...);
    } else if constexpr (ByAddress) {
      iteration.simplify(Shape<Port<I, typename Marked::value_type, Marked::kAccess>...>::kLead);
      iteration.split(kMaxLaunchElements, [&](const Iteration &piece) {
        launch(stream, Strided<N>(piece), op, AddressPort<I, typename Marked::value_type>{}...);
      });
    } else {
      dispatch(iteration, Launcher<Op>{stream, op},
               Port<I, typename Marked::value_type, Marked::kAccess>{}...);
    }
  }

  /// Registers would be stored in the operands' order, and not in the order the functor wrote.
  static bool outputs_alias(const Layout (&layouts)[N]) {
    const bool writes[] = {Marked::kWrites...};
    for (int a = 0; a < N; ++a)
      for (int b = a + 1; b < N; ++b)
        if (writes[a] && writes[b] && ranges_meet(layouts[a], layouts[b]))
          return true;
    return false;
  }
};

template <bool ByAddress, class Op, class... Marked>
bool apply_to(cudaStream_t stream, const Op &op, const Marked &...marked) {
  using Indices = std::make_integer_sequence<int, sizeof...(Marked)>;
  return Apply<ByAddress, Indices, Marked...>::run(stream, op, marked...);
}

/// The functor comes last, where a parameter pack cannot be deduced before it.
template <bool ByAddress>
struct FunctorLast {
  template <class A, class Op>
  static bool run(cudaStream_t stream, const A &a, const Op &op) {
    return apply_to<ByAddress>(stream, op, a);
  }
  template <class A, class B, class Op>
  static bool run(cudaStream_t stream, const A &a, const B &b, const Op &op) {
    return apply_to<ByAddress>(stream, op, a, b);
  }
  template <class A, class B, class C, class Op>
  static bool run(cudaStream_t stream, const A &a, const B &b, const C &c, const Op &op) {
    return apply_to<ByAddress>(stream, op, a, b, c);
  }
  template <class A, class B, class C, class D, class Op>
  static bool run(cudaStream_t stream, const A &a, const B &b, const C &c, const D &d,
                  const Op &op) {
    return apply_to<ByAddress>(stream, op, a, b, c, d);
  }
};

template <class Op>
struct ByReference {
  Op op;
  template <class... T>
  TENSORITER_DEVICE void operator()(T *...elements) {
    op(*elements...);
  }
};

} // namespace detail

/// Only read.
template <class T = void, class Tensor>
auto in(const Tensor &tensor) {
  return detail::mark<T, detail::Access::In>(tensor);
}

/// Always written, and never read first.
template <class T = void, class Tensor>
auto out(const Tensor &tensor) {
  return detail::mark<T, detail::Access::Out>(tensor);
}

/// Read and written.
template <class T = void, class Tensor>
auto inout(const Tensor &tensor) {
  return detail::mark<T, detail::Access::InOut>(tensor);
}

/// Only sometimes written: the other elements keep their values.
template <class T = void, class Tensor>
auto maybe_out(const Tensor &tensor) {
  return detail::mark<T, detail::Access::InOut>(tensor);
}

/// apply(stream, operands..., functor) calls the functor on pointers to each tuple of elements of
/// one to four operands, paired in row-major order. The pointers may lead to registers.
///
/// Returns false and writes nothing if the counts differ or an operand has over 25 dimensions.
/// Runs on the current device, never waits, and leaves CUDA errors for cudaGetLastError().
template <class... Arguments>
bool apply(cudaStream_t stream, const Arguments &...arguments) {
  detail::begin_call(stream);
  return detail::FunctorLast<false>::run(stream, arguments...);
}

/// As apply(), with real addresses: for a functor that does arithmetic on its pointers, or reads an
/// input after it wrote an output that may be the same tensor.
template <class... Arguments>
bool apply_by_address(cudaStream_t stream, const Arguments &...arguments) {
  detail::begin_call(stream);
  return detail::FunctorLast<true>::run(stream, arguments...);
}

/// Adapts a functor or extended lambda that takes references.
template <class Op>
detail::ByReference<Op> by_reference(const Op &op) {
  return {op};
}

} // namespace tensoriter
