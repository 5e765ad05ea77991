// Comparators for sorting tensors with Thrust.
#pragma once

#include "THCReduceApplyUtils.cuh"
#include "THCTensorTypeUtils.cuh"
#include "THCThrustAllocator.cuh"

#include <thrust/device_ptr.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

template <typename T>
struct ThrustLTOp {
  __device__ bool operator()(const T &a, const T &b) const { return THCNumerics<T>::lt(a, b); }
};
template <typename T>
struct ThrustGTOp {
  __device__ bool operator()(const T &a, const T &b) const { return THCNumerics<T>::gt(a, b); }
};
