// What Thrust 3 took out of <thrust/functional.h>.
#pragma once

#include <cuda_runtime_api.h>

namespace aten_compat {

template <typename Argument, typename Result>
struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};

template <typename First, typename Second, typename Result>
struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

/// Unlike cuda::std::identity, it converts its argument to `T`.
template <typename T>
struct identity : unary_function<T, T> {
  __host__ __device__ T operator()(const T &value) const { return value; }
};

} // namespace aten_compat
