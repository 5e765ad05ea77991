#include "../arithmetic.h"
#include "../kernels.h"
#include "tensoriter/detail/launch.cuh"

namespace tensoriter::detail {
namespace {

struct Neg {
  template <class T>
  __device__ void operator()(T *out, T *in) const {
    *out = convert<T>(negated(convert<opmath_t<T>>(*in)));
  }
};

} // namespace

void neg_kernel(cudaStream_t stream, const TensorIterator &iter) {
  if (iter.numel() == 0)
    return;
  const DeviceGuard guard(iter.device());
  check_cuda(take_error());
  // Signed and unsigned bytes negate to the same bits.
  visit_dtype(iter.dtype(0) == DType::UInt8 ? DType::Int8 : iter.dtype(0), [&](auto tag) {
    using T = typename decltype(tag)::type;
    if constexpr (!std::is_unsigned_v<T>)
      dispatch(iter.iteration(), Launcher<Neg>{stream, {}}, Port<0, T, Access::Out>{},
               Port<1, T, Access::In>{});
  });
  check_cuda(take_error());
}

} // namespace tensoriter::detail
