#include "../arithmetic.h"
#include "../kernels.h"
#include "tensoriter/gpu_kernel.cuh"

namespace tensoriter::detail {
namespace {

template <class T>
struct Compare {
  unsigned outcomes;

  __device__ bool operator()(T a, T b) const {
    unsigned outcome = are_equal(a, b) ? kEqual : kUnordered;
    if constexpr (!is_complex<T>) {
      outcome = convert<opmath_t<T>>(a) < convert<opmath_t<T>>(b) ? kLess : outcome;
      outcome = convert<opmath_t<T>>(a) > convert<opmath_t<T>>(b) ? kGreater : outcome;
    }
    const unsigned of_truth = convert<bool>(a) == convert<bool>(b) ? kEqual : kUnordered;
    return (outcomes & ((outcomes & kOfTruthValues) != 0 ? of_truth : outcome)) != 0;
  }
};

} // namespace

void compare_kernel(cudaStream_t stream, const TensorIterator &iter, unsigned outcomes) {
  visit_dtype(iter.common_dtype(), [&](auto tag) {
    gpu_kernel(stream, iter, Compare<typename decltype(tag)::type>{outcomes});
  });
}

} // namespace tensoriter::detail
