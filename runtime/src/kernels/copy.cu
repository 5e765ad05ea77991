// Contiguous copies have a kernel for each pair of dtypes. The larger kernels exist for each pair
// of widths, and choose among the few dtypes of those widths as they run.
#include "../kernels.h"
#include "tensoriter/detail/launch.cuh"

namespace tensoriter::detail {
namespace {

struct Convert {
  template <class To, class From>
  __device__ void operator()(To *to, From *from) const {
    *to = convert<To>(*from);
  }
};

/// Calls `visitor` with the Tag of `dtype`, whose width is known to be Size.
template <int Size, class Visitor>
__device__ void visit_of_size(DType dtype, const Visitor &visitor) {
#define TENSORITER_CASE(Name, Type, text)                                                          \
  if constexpr (sizeof(Type) == Size)                                                              \
    if (dtype == DType::Name)                                                                      \
      return visitor(Tag<Type>{});
  TENSORITER_FOR_EACH_DTYPE(TENSORITER_CASE)
#undef TENSORITER_CASE
  __builtin_unreachable();
}

struct ConvertBits {
  DType to_dtype;
  DType from_dtype;

  template <class To, class From>
  __device__ void operator()(To *to, From *from) const {
    visit_of_size<sizeof(From)>(from_dtype, [&](auto from_tag) {
      const auto value = from_bits<typename decltype(from_tag)::type>(*from);
      visit_of_size<sizeof(To)>(to_dtype, [&](auto to_tag) {
        *to = from_bits<To>(convert<typename decltype(to_tag)::type>(value));
      });
    });
  }
};

template <int ToSize, int FromSize>
struct Copier {
  using Out = Port<0, Bits<ToSize>, Access::Out>;
  using In = Port<1, Bits<FromSize>, Access::In>;

  cudaStream_t stream;
  ConvertBits op;

  static void run(cudaStream_t stream, const TensorIterator &iter) {
    if constexpr (ToSize == FromSize)
      if (iter.dtype(0) == iter.dtype(1))
        return dispatch(iter.iteration(), Launcher<Convert>{stream, {}}, Out{}, In{});
    dispatch(iter.iteration(), Copier{stream, {iter.dtype(0), iter.dtype(1)}}, Out{}, In{});
  }

  template <class Body>
  void operator()(const Body &body, Out out, In in) const {
    launch(stream, body, op, out, in);
  }

  void operator()(const FlatFor<Out, In> &body, Out /*out*/, In /*in*/) const {
    visit_dtype(op.to_dtype, [&](auto to) {
      using To = typename decltype(to)::type;
      if constexpr (sizeof(To) == ToSize)
        launch_flat<To>(body);
    });
  }

  template <class To>
  void launch_flat(const FlatFor<Out, In> &body) const {
    visit_dtype(op.from_dtype, [&](auto from) {
      using From = typename decltype(from)::type;
      if constexpr (sizeof(From) == FromSize && !std::is_same_v<To, From>)
        launch(stream, body, Convert{}, Port<0, To, Access::Out>{}, Port<1, From, Access::In>{});
    });
  }
};

} // namespace

void copy_kernel(cudaStream_t stream, const TensorIterator &iter) {
  visit_dtype(iter.dtype(0), [&](auto to) {
    using To = typename decltype(to)::type;
    visit_dtype(iter.dtype(1), [&](auto from) {
      Copier<sizeof(To), sizeof(typename decltype(from)::type)>::run(stream, iter);
    });
  });
  check_cuda(take_error());
}

} // namespace tensoriter::detail
