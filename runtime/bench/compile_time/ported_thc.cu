// One functor in three dtypes, as a port calls it. A few declarations stand in for THC's C headers.
#include <cuda_fp16.h>

void thc_check(bool condition, const char *message);
#define THArgCheck(condition, position, message) thc_check(condition, message)
#define THError(message) thc_check(false, message)
#define THCudaCheck(code) thc_check((code) == cudaSuccess, "CUDA")

template <class T>
struct Storage {
  T *data;
  int device;
};

template <class T>
struct Tensor {
  long *size;
  long *stride;
  int nDimension;
  Storage<T> *storage;
  long storageOffset;
};

#include "tensoriter/thc.cuh"

template <class T>
__device__ bool at_most(T a, T b) {
  return a <= b;
}
__device__ bool at_most(__half a, __half b) { return __hle(a, b); }

template <class T>
struct ThresholdBackward {
  T threshold;
  __device__ void operator()(T *out, T *in, T *grad) const {
    *out = at_most(*in, threshold) ? T() : *grad;
  }
};

template <class T>
bool backward(cudaStream_t stream, Tensor<T> *out, Tensor<T> *in, Tensor<T> *grad, T threshold) {
  return tensoriter::apply(stream, tensoriter::out(out), tensoriter::in(in), tensoriter::in(grad),
                           ThresholdBackward<T>{threshold});
}

template bool backward(cudaStream_t, Tensor<float> *, Tensor<float> *, Tensor<float> *, float);
template bool backward(cudaStream_t, Tensor<double> *, Tensor<double> *, Tensor<double> *, double);
template bool backward(cudaStream_t, Tensor<__half> *, Tensor<__half> *, Tensor<__half> *, __half);
