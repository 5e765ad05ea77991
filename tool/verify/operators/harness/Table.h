// What an operator's generated files tell the driver: its wrappers, and both sides of each.
#pragma once

#include <THC/THCReference.h>

#include <functional>
#include <map>

namespace harness {

struct Value {
  at::Tensor tensor;
  double number = 0;
};

using Values = std::vector<Value>;

struct Formal {
  std::string name;
  bool isTensor, isOutput;
  /// A tensor's elements, where they are not of the dtype that the wrapper dispatches on.
  std::vector<at::ScalarType> fixedType;
  std::vector<std::string> zeroDimWith;
};

/// A native function. It gets one value for each of its wrapper's formals.
struct Native {
  std::string name;
  bool allocates;
  std::function<Values(Values &)> call;
};

/// One option of a block, as cwrap declares it.
struct Wrapper {
  std::vector<at::ScalarType> dtypes;
  std::vector<Formal> formals;
  std::vector<std::string> actuals, results, broadcast;
  bool broadcastsInPlace, rejectsNames;
  std::vector<Native> natives;

  /// The number of formals, if none is called `name`.
  size_t indexOf(const std::string &name) const {
    size_t index = 0;
    while (index < formals.size() && formals[index].name != name)
      ++index;
    return index;
  }
};

const std::vector<Wrapper> &wrappers();

inline Values results(bool value) { return {{{}, value ? 1.0 : 0.0}}; }
inline Values results(const at::Tensor &tensor) { return {{tensor}}; }
template <class... Tensors>
Values results(const std::tuple<Tensors...> &tensors) {
  return std::apply([](const auto &...each) { return Values{Value{each}...}; }, tensors);
}

/// THC's functions, by wrapper and dtype. Each gets the wrapper's actuals.
inline std::map<std::pair<int, std::string>, std::function<int(const Values &)>> &thcFunctions() {
  static std::map<std::pair<int, std::string>, std::function<int(const Values &)>> functions;
  return functions;
}

template <class T>
T fromValue(const Value &value) {
  if constexpr (std::is_pointer_v<T>)
    return value.tensor.unsafeGetTensorImpl();
  else
    return at::Scalar(value.number).to<T>();
}

template <class T, class Result, class... Parameters>
bool addThcFunction(int wrapper, Result (*function)(THCState *, Parameters...)) {
  thcFunctions()[{wrapper, at::ScalarType::Make<T>().name()}] = [function](const Values &actuals) {
    auto next = actuals.begin();
    // Braces evaluate from left to right.
    const std::tuple<THCState *, Parameters...> arguments{at::globalContext().getTHCState(),
                                                          fromValue<Parameters>(*next++)...};
    if constexpr (std::is_void_v<Result>)
      return std::apply(function, arguments), 0;
    else
      return static_cast<int>(std::apply(function, arguments));
  };
  return true;
}

} // namespace harness
