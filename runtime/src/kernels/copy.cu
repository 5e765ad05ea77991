// Contiguous copies have a kernel for each pair of dtypes. The other kernels exist for each dtype
// of the result, and learn the source's as they run.
#include "../kernels.h"
#include "tensoriter/detail/cast_ports.cuh"
#include "tensoriter/detail/launch.cuh"

namespace tensoriter::detail {
namespace {

struct Convert {
  template <class To, class From>
  __device__ void operator()(To *to, From *from) const {
    *to = convert<To>(*from);
  }
};

template <int ToSize, int FromSize>
struct Copier {
  using Out = Port<0, Bits<ToSize>, Access::Out>;
  using In = Port<1, Bits<FromSize>, Access::In>;

  cudaStream_t stream;
  const TensorIterator &iter;

  static void run(cudaStream_t stream, const TensorIterator &iter) {
    if constexpr (ToSize == FromSize)
      if (iter.dtype(0) == iter.dtype(1))
        return dispatch(iter.iteration(), Launcher<Convert>{stream, {}}, Out{}, In{});
    dispatch(iter.iteration(), Copier{stream, iter}, Out{}, In{});
  }

  template <class Body>
  void operator()(const Body &body, Out /*out*/, In /*in*/) const {
    visit_dtype(iter.dtype(0), [&](auto to) {
      using To = typename decltype(to)::type;
      if constexpr (sizeof(To) == ToSize)
        launch_to<To>(body);
    });
  }

  template <class To, class Body>
  void launch_to(const Body &body) const {
    launch(stream, body, Convert{}, Port<0, To, Access::Out>{}, CastIn<1, To>(iter));
  }

  template <class To>
  void launch_to(const FlatFor<Out, In> &body) const {
    visit_dtype(iter.dtype(1), [&](auto from) {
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
