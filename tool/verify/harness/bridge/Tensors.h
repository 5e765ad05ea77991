// The ported side of a call. It is included after a unit of the port, and sees no THC.
#pragma once

#include "../Probe.h"
#include "Call.h"

#include <ATen/core/Tensor.h>

namespace harness::bridge {

/// The call's tensors as at::Tensor, over the same memory.
class Tensors {
public:
  explicit Tensors(Call &call);

  at::Tensor &operator[](size_t argument) { return tensors[argument]; }

  /// Calls `function`, and tells the driver what has become of the tensors, also after an error.
  template <typename Function, typename... Arguments>
  void invoke(Function function, Arguments &&...arguments) {
    if constexpr (!std::is_invocable_v<Function, Arguments...>)
      thcm_unsupported("has no such function on at::Tensor");
    else if constexpr (std::is_void_v<std::invoke_result_t<Function, Arguments...>>)
      run([&] { function(arguments...); });
    else
      run([&] { setResult(function(arguments...)); });
  }

private:
  void run(const std::function<void()> &body);
  void setResult(double number) { call.result.number = number; }
  void setResult(const at::Scalar &number) { setResult(number.toDouble()); }
  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  void setResult(Number number) {
    call.result.number = number;
  }
  void setResult(const at::Tensor &tensor) { tensors.back() = tensor; }

  Call &call;
  /// One for each argument, and then the result.
  std::vector<at::Tensor> tensors;
};

} // namespace harness::bridge
