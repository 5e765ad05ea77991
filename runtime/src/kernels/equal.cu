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
  Iteration iteration = iter.iteration();
  iteration.simplify(0);
  const bool same_dtype = iter.dtype(0) == iter.dtype(1);
  DType dtype = iter.common_dtype();
  // Integers are equal if their bits are, so they can be compared eight bytes at a time.
  if (same_dtype && category_of(dtype) <= Category::Integer && iteration.regroup(sizeof(int64_t)))
    dtype = DType::Int64;
  visit_dtype(dtype, [&](auto tag) {
    using T = typename decltype(tag)::type;
    using Raw = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 1, uint8_t, T>;
    if (same_dtype)
      dispatch(iteration, search, Port<0, Raw, Access::In>{}, Port<1, Raw, Access::In>{});
    else if constexpr (!std::is_same_v<T, bool>) // no two different dtypes promote to bool
      dispatch(iteration, search, CastIn<0, T>(iter), CastIn<1, T>(iter));
  });
  const bool differs = search.found_difference();
  check_cuda(take_error());
  return !differs;
}

} // namespace tensoriter::detail
