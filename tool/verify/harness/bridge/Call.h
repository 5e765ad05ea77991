// One call of a side that takes at::Tensor. The driver fills it in, and needs no PyTorch for that.
#pragma once

#include "../driver/DType.h"

#include <functional>

namespace harness::bridge {

struct Value {
  /// For a tensor, which the call may change. Two values with one `pointer` are one tensor.
  const DType *dtype = nullptr;
  TensorState tensor;
  void *pointer = nullptr;
  long double number = 0;
};

struct Call {
  std::vector<Value> arguments;
  Value result;
  void *stream;
  /// Gives device memory that the driver watches.
  std::function<void *(size_t bytes)> allocate;
  /// Where a tuple is returned, those after `result`.
  std::vector<Value> laterResults = {};
};

/// A side exports one under this prefix and the legacy function's symbol.
using Function = void(Call &);
constexpr const char *Prefix = "thcm_bridge_";

} // namespace harness::bridge
