// One functor in three dtypes, as a port of an extension calls it.
#include <ATen/core/TensorBase.h>

#include "tensoriter/aten.cuh"

template <class T>
struct ThresholdBackward {
  T threshold;
  __device__ void operator()(T *out, T *in, T *grad) const {
    *out = *in - threshold <= 0 ? T(0) : *grad;
  }
};

template <class T>
bool backward(cudaStream_t stream, const at::TensorBase &out, const at::TensorBase &in,
              const at::TensorBase &grad, T threshold) {
  return tensoriter::apply(stream, tensoriter::out<T>(out), tensoriter::in<T>(in),
                           tensoriter::in<T>(grad), ThresholdBackward<T>{threshold});
}

using Arg = const at::TensorBase &;
template bool backward(cudaStream_t, Arg, Arg, Arg, float);
template bool backward(cudaStream_t, Arg, Arg, Arg, double);
template bool backward(cudaStream_t, Arg, Arg, Arg, at::Half);
