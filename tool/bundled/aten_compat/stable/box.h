// Makes a function an operator's kernel: m.impl("f", aten::box<&f>). Unlike TORCH_BOX, it takes
// parameters and results of any arithmetic type, as pybind11 did.
#pragma once

#include "aten.h"

#include <torch/csrc/stable/library.h>

namespace aten {

/// The type in which the dispatcher holds a T.
template <typename T, typename = void>
struct Boxed {
  using type = T;
};
template <typename T>
struct Boxed<T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>> {
  using type =
      std::conditional_t<std::is_same_v<T, bool> || std::is_same_v<T, ScalarType>, T, int64_t>;
};
template <typename T>
struct Boxed<T, std::enable_if_t<std::is_floating_point_v<T>>> {
  using type = double;
};
template <>
struct Boxed<const char *> {
  using type = std::string;
};
template <typename T>
struct Boxed<std::optional<T>> {
  using type = std::optional<typename Boxed<T>::type>;
};
template <typename T>
struct Boxed<std::vector<T>> {
  using type = std::vector<typename Boxed<T>::type>;
};
template <typename T>
struct Boxed<torch::headeronly::HeaderOnlyArrayRef<T>> {
  using type = std::vector<T>;
};

/// The result may point into `value`.
template <typename To, typename From>
To converted(From &value) {
  if constexpr (std::is_same_v<To, From>) {
    return std::move(value);
  } else if constexpr (std::is_same_v<To, const char *>) {
    return value.c_str();
  } else if constexpr (std::is_same_v<To, Tensor>) {
    return value ? *std::move(value) : Tensor();
  } else if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    STD_TORCH_CHECK(static_cast<From>(static_cast<To>(value)) == value &&
                        (static_cast<To>(value) > 0) == (value > 0),
                    value, " is out of the range of its parameter");
    return static_cast<To>(value);
  } else if constexpr (std::is_constructible_v<To, From &> || std::is_scalar_v<To>) {
    return static_cast<To>(value);
  } else {
    To all;
    for (auto &element : value)
      all.push_back(converted<typename To::value_type>(element));
    return all;
  }
}

/// Puts a result on the stack.
template <typename T>
void give(StableIValue *&stack, T &result) {
  *stack++ = torch::stable::detail::from(converted<typename Boxed<T>::type>(result));
}
template <typename... Each>
void give(StableIValue *&stack, std::tuple<Each...> &results) {
  std::apply([&](Each &...result) { (give(stack, result), ...); }, results);
}
template <typename First, typename Second>
void give(StableIValue *&stack, std::pair<First, Second> &results) {
  give(stack, results.first);
  give(stack, results.second);
}

/// `Held` are the types of the arguments on the stack. With no outputs, the result is dropped.
template <typename... Held, typename Result, typename... Parameters, typename Enter>
void call_boxed(Result (*function)(Parameters...), StableIValue *stack, uint64_t outputs,
                const Enter &enter) {
  std::tuple<Held...> held = Results<std::tuple<Held...>>::from(stack);
  auto convert = [](Held &...value) {
    return std::tuple<std::decay_t<Parameters>...>(converted<std::decay_t<Parameters>>(value)...);
  };
  auto arguments = std::apply(convert, held);
  [[maybe_unused]] const auto scope = std::apply(enter, arguments);
  auto invoke = [&](auto &...value) { return function(std::forward<Parameters>(value)...); };
  if constexpr (std::is_void_v<Result>)
    std::apply(invoke, arguments);
  else if (auto result = std::apply(invoke, arguments); outputs > 0)
    give(stack, result);
}

template <typename Result, typename... Parameters>
void call_plain(Result (*function)(Parameters...), StableIValue *stack, uint64_t outputs) {
  call_boxed<typename Boxed<std::decay_t<Parameters>>::type...>(function, stack, outputs,
                                                                [](auto &...) { return 0; });
}

template <auto Function>
void box(StableIValue *stack, uint64_t, uint64_t outputs) {
  call_plain(Function, stack, outputs);
}

template <typename Result, typename... Parameters>
void call_as_ffi(Result (*function)(Parameters...), StableIValue *stack, uint64_t outputs) {
  const NoGradGuard untracked;
  call_boxed<
      std::conditional_t<std::is_same_v<std::decay_t<Parameters>, Tensor>, std::optional<Tensor>,
                         typename Boxed<std::decay_t<Parameters>>::type>...>(
      function, stack, outputs, [](const auto &...arguments) {
        std::optional<Device> gpu;
        [[maybe_unused]] auto look = [&](const auto &argument) {
          if constexpr (std::is_same_v<decltype(argument), const Tensor &>)
            if (!gpu && argument.defined() && argument.is_cuda())
              gpu = argument.device();
        };
        (look(arguments), ...);
        return DeviceGuard(gpu);
      });
}

/// As torch.utils.ffi called a function: None is an undefined tensor, autograd records nothing, and
/// the device is that of the first CUDA tensor.
template <auto Function>
void box_ffi(StableIValue *stack, uint64_t, uint64_t outputs) {
  call_as_ffi(Function, stack, outputs);
}

} // namespace aten
