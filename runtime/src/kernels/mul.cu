#include "../arithmetic.h"
#include "../kernels.h"
#include "tensoriter/gpu_kernel.cuh"

namespace tensoriter::detail {
namespace {

template <class T>
struct Mul {
  __device__ T operator()(T a, T b) const { return product(a, b); }
};

} // namespace

void mul_kernel(cudaStream_t stream, const TensorIterator &iter) {
  visit_dtype(iter.common_dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    opmath_gpu_kernel<T>(stream, iter, Mul<opmath_t<T>>{});
  });
}

} // namespace tensoriter::detail
