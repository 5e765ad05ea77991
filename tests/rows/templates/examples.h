// What the tables' examples call, on both sides.
#pragma once

#include <exception>

// The element of a CharTensor, which became int8_t in late 2017.
#ifndef ROWS_CHAR
#define ROWS_CHAR char
#endif

template <typename Action>
bool raises(const Action &action) {
  try {
    action();
    return false;
  } catch (const std::exception &) {
    return true;
  }
}

inline long digest(const char *text) { return *text ? *text + 7 * digest(text + 1) % 1000003 : 0; }

#ifdef CUDART_VERSION
/// A device array of two pointers to matrices.
template <typename T>
T **batch(T *first) {
  T *pointers[] = {first, first + 16};
  void *copy = nullptr;
  cudaMalloc(&copy, sizeof pointers);
  cudaMemcpy(copy, pointers, sizeof pointers, cudaMemcpyHostToDevice);
  return static_cast<T **>(copy);
}
#endif

#ifdef __CUDACC__
struct Plus {
  __device__ float operator()(float a, float b) const { return a + b; }
};

/// Where each lane of a warp puts its result.
inline long *lanes() {
  static void *memory = nullptr;
  if (!memory)
    cudaMalloc(&memory, 32 * sizeof(long));
  return static_cast<long *>(memory);
}

template <typename T>
long double sumOfLanes() {
  T results[32];
  cudaMemcpy(results, lanes(), sizeof results, cudaMemcpyDeviceToHost);
  long double sum = results[0];
  for (int lane = 1; lane < 32; ++lane)
    if (results[lane] != results[0] && results[0] == results[0])
      sum += lane * static_cast<long double>(results[lane]);
  return sum;
}
#endif
