// One generated function, which calls one row for one dtype, and how the driver calls it.
#pragma once

#include "Side.h"

#include <type_traits>
#include <utility>

namespace rows {

/// Holds any element exactly.
using Number = long double;

struct Value {
  Number number = 0;
  void *pointer = nullptr;
};
using Values = std::vector<Value>;

/// The values that a row is given: those on which its caveat allows no difference but rounding.
enum class Draws { Any, Tame, Rounded, NoNan, Distinct, Small };

/// A generated function of any type.
using Function = void (*)();

struct Case {
  const char *id, *dtype;
  bool isCuda;
  /// As the tables spell them.
  const char *params, *returns;
  Draws draws;
  Function function;
  Value (*call)(Function, const Values &);
};

/// Returns true, so that it can be called before `main`.
bool addCases(const Case *first, const Case *last);

/// A tensor is a pointer on the legacy side, and a class on the ported one.
template <typename T>
T unpack(const Value &value) {
  if constexpr (std::is_pointer_v<T>)
    return static_cast<T>(value.pointer);
  else if constexpr (std::is_class_v<T>)
    return value.pointer ? *static_cast<T *>(value.pointer) : T();
  else
    return static_cast<T>(value.number);
}

template <typename T>
Value pack(const T &result) {
  if constexpr (std::is_pointer_v<T>)
    return {0, result};
  else if constexpr (std::is_class_v<T>)
    return {0, result.defined() ? new T(result) : nullptr};
  else
    return {static_cast<Number>(result), nullptr};
}

template <typename Result, typename... Params, size_t... Index>
Value invoke(Result (*function)(Params...), [[maybe_unused]] const Values &values,
             std::index_sequence<Index...>) {
  if constexpr (std::is_void_v<Result>)
    return function(unpack<Params>(values[Index])...), Value();
  else
    return pack(function(unpack<Params>(values[Index])...));
}

template <typename Type>
struct Caller;
template <typename Result, typename... Params>
struct Caller<Result(Params...)> {
  static Value call(Function function, const Values &values) {
    return invoke(reinterpret_cast<Result (*)(Params...)>(function), values,
                  std::index_sequence_for<Params...>());
  }
};

} // namespace rows
