// The same kernel on ATen's own gpu_kernel.
#include <ATen/native/cuda/Loops.cuh>

template <class T>
struct ThresholdBackward {
  T threshold;
  __host__ __device__ T operator()(T in, T grad) const { return in - threshold <= 0 ? T(0) : grad; }
};

template <class T>
void backward(at::TensorIteratorBase &iter, T threshold) {
  at::native::gpu_kernel(iter, ThresholdBackward<T>{threshold});
}

template void backward(at::TensorIteratorBase &, float);
template void backward(at::TensorIteratorBase &, double);
template void backward(at::TensorIteratorBase &, at::Half);
