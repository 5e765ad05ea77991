#include "peers.h"

#include "tensoriter/gpu_kernel.cuh"

#include <cub/device/device_transform.cuh>

namespace tensoriter::bench {
namespace {

template <class T>
T *data(const TensorView &view) {
  return static_cast<T *>(view.data());
}

template <class To>
struct Cast {
  template <class From>
  __device__ To operator()(From value) const {
    return convert<To>(value);
  }
};

struct Minus {
  template <class T>
  __device__ T operator()(T value) const {
    return static_cast<T>(-value);
  }
};

struct AddDouble {
  __device__ float operator()(float a, double b) const { return static_cast<float>(a + b); }
};

struct PassIfPositive {
  __device__ float operator()(float in, float grad) const { return in <= 0 ? 0 : grad; }
};

template <class T>
struct NegOp {
  __device__ void operator()(T *out, T *in) { *out = static_cast<T>(-*in); }
};

template <class T>
struct ThresholdBackwardOp {
  const T threshold;
  __device__ void operator()(T *out, T *in, T *grad) const {
    *out = *in <= threshold ? T() : *grad;
  }
};

template <class T>
bool threshold_backward_of(const TensorView &result, const TensorView &input,
                           const TensorView &grad) {
  return result.dtype() == dtype_of<T> &&
         apply(nullptr, out<T>(result), in<T>(input), in<T>(grad), ThresholdBackwardOp<T>{T()});
}

/// Runs `op` if the views have these dtypes.
template <class To, class From, class Op>
bool transform_as(const TensorView &out, const TensorView &in, Op op) {
  if (out.dtype() != dtype_of<To> || in.dtype() != dtype_of<From>)
    return false;
  check_cuda(cub::DeviceTransform::Transform(data<From>(in), data<To>(out), out.numel(), op));
  return true;
}

template <class To, class... From>
bool copy_to(const TensorView &out, const TensorView &in) {
  return (transform_as<To, From>(out, in, Cast<To>()) || ...);
}

template <class... T>
bool neg_of(const TensorView &out, const TensorView &in) {
  return (transform_as<T, T>(out, in, Minus()) || ...);
}

void require(bool done) {
  if (!done)
    throw ArgumentError("the benchmark has no peer for these operands");
}

} // namespace

void cub_copy(const TensorView &out, const TensorView &in) {
  require(copy_to<float, Half, double, uint8_t, int64_t>(out, in) ||
          copy_to<BFloat16, float, Half>(out, in) || copy_to<Half, float>(out, in));
}

void cub_neg(const TensorView &out, const TensorView &in) {
  require(neg_of<float, BFloat16, int16_t, int8_t>(out, in));
}

void cub_add_double(const TensorView &total, const TensorView &term) {
  check_cuda(
      cub::DeviceTransform::Transform(cuda::std::make_tuple(data<float>(total), data<double>(term)),
                                      data<float>(total), total.numel(), AddDouble()));
}

void cub_threshold_backward(const TensorView &out, const TensorView &in, const TensorView &grad) {
  check_cuda(
      cub::DeviceTransform::Transform(cuda::std::make_tuple(data<float>(in), data<float>(grad)),
                                      data<float>(out), out.numel(), PassIfPositive()));
}

void ported_neg(const TensorView &result, const TensorView &input) {
  require(input.dtype() == DType::Int16
              ? apply(nullptr, out<int16_t>(result), in<int16_t>(input), NegOp<int16_t>())
              : apply(nullptr, out<float>(result), in<float>(input), NegOp<float>()));
}

void ported_threshold_backward(const TensorView &result, const TensorView &input,
                               const TensorView &grad) {
  require(threshold_backward_of<float>(result, input, grad) ||
          threshold_backward_of<Half>(result, input, grad));
}

} // namespace tensoriter::bench
