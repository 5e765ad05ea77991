#include "../arithmetic.h"
#include "../kernels.h"
#include "tensoriter/detail/cast_ports.cuh"
#include "tensoriter/detail/search.cuh"

namespace tensoriter::detail {
namespace {

struct Same {
  template <class T>
  __device__ bool operator()(T a, T b) const {
    return are_equal(a, b);
  }
};

} // namespace

bool equal_kernel(cudaStream_t stream, const TensorIterator &iter) {
  const DeviceGuard guard(iter.device());
  check_cuda(take_error());
  const Search<Same> search(stream);
  visit_dtype(iter.common_dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    using Raw = std::conditional_t<std::is_integral_v<T>, Bits<sizeof(T)>, T>;
    if (iter.dtype(0) == iter.dtype(1))
      dispatch(iter.iteration(), search, Port<0, Raw, Access::In>{}, Port<1, Raw, Access::In>{});
    else if constexpr (!std::is_same_v<T, bool>) // no two different dtypes promote to bool
      dispatch_casting(iter.iteration(), search, CastIn<0, T>(iter), CastIn<1, T>(iter));
  });
  const bool differs = search.found_difference();
  check_cuda(take_error());
  return !differs;
}

} // namespace tensoriter::detail
