// div and atan2. As in PyTorch, a CPU scalar is first rounded to the common dtype.
#include "../arithmetic.h"
#include "../kernels.h"
#include "tensoriter/gpu_kernel.cuh"

namespace tensoriter::detail {
namespace {

template <class T>
struct Div {
  __device__ T operator()(T a, T b) const {
    return convert<T>(quotient(convert<opmath_t<T>>(a), convert<opmath_t<T>>(b)));
  }
};

template <class T>
struct Atan2 {
  __device__ T operator()(T a, T b) const {
    return convert<T>(std::atan2(convert<opmath_t<T>>(a), convert<opmath_t<T>>(b)));
  }
};

template <class T>
constexpr Category kCategory = category_of(dtype_of<T>);

} // namespace

void div_kernel(cudaStream_t stream, const TensorIterator &iter) {
  visit_dtype(iter.common_dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    if constexpr (kCategory<T> >= Category::Floating)
      gpu_kernel(stream, iter, Div<T>{});
  });
}

void atan2_kernel(cudaStream_t stream, const TensorIterator &iter) {
  visit_dtype(iter.common_dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    if constexpr (kCategory<T> == Category::Floating)
      gpu_kernel(stream, iter, Atan2<T>{});
  });
}

} // namespace tensoriter::detail
