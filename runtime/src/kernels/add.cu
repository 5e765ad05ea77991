#include "../arithmetic.h"
#include "../kernels.h"
#include "tensoriter/gpu_kernel.cuh"

namespace tensoriter::detail {
namespace {

template <class T>
struct Add {
  T alpha;
  __device__ T operator()(T a, T b) const { return sum(a, product(alpha, b)); }
};

} // namespace

void add_kernel(cudaStream_t stream, const TensorIterator &iter, const Scalar &alpha) {
  visit_dtype(iter.common_dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    opmath_gpu_kernel<T>(stream, iter, Add<opmath_t<T>>{alpha.to<opmath_t<T>>()});
  });
}

} // namespace tensoriter::detail
