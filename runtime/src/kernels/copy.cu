#include "../kernels.h"
#include "tensoriter/detail/cast_ports.cuh"

namespace tensoriter::detail {
namespace {

struct Convert {
  template <class To, class From>
  __device__ void operator()(To *to, From *from) const {
    *to = convert<To>(*from);
  }
};

template <class T>
constexpr bool kIsModelFloat = is_reduced_float<T> || std::is_same_v<T, float>;

/// The casts of mixed precision and of image loading get the row and tile kernels too. Giving
/// them to all 132 pairs would add some 400 kernels.
template <class To, class From>
constexpr bool kIsCommon =
    kIsModelFloat<To> && (kIsModelFloat<From> || std::is_same_v<From, uint8_t>);

template <class To, class From>
void copy_as(cudaStream_t stream, const TensorIterator &iter) {
  const Launcher<Convert> launcher{stream, {}};
  if constexpr (std::is_same_v<To, From>) {
    using Raw = Bits<sizeof(To)>;
    dispatch(iter.iteration(), launcher, Port<0, Raw, Access::Out>{}, Port<1, Raw, Access::In>{});
  } else {
    using Out = Port<0, To, Access::Out>;
    using In = Port<1, From, Access::In>;
    if constexpr (kIsCommon<To, From>) {
      dispatch(iter.iteration(), launcher, Out{}, In{});
    } else {
      Iteration iteration = iter.iteration();
      iteration.simplify(0);
      iteration.split(kMaxLaunchElements, [&](const Iteration &piece) {
        if (FlatFor<Out, In>::suits(piece))
          launcher(FlatFor<Out, In>(piece), Out{}, In{});
        else
          launcher(Strided<2>(piece), Out{}, CastIn<1, To>(iter));
      });
    }
  }
}

} // namespace

void copy_kernel(cudaStream_t stream, const TensorIterator &iter) {
  visit_dtype(iter.dtype(0), [&](auto to) {
    visit_dtype(iter.dtype(1), [&](auto from) {
      copy_as<typename decltype(to)::type, typename decltype(from)::type>(stream, iter);
    });
  });
  check_cuda(take_error());
}

} // namespace tensoriter::detail
