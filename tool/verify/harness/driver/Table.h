// What the generated table.cpp tells the driver: the sites, and the functions that reach them.
#pragma once

#include "DType.h"
#include "THC.h"
#include "THCNumerics.cuh"

#include <utility>

namespace harness {

enum class Kind { Nothing, State, Stream, Tensor, Flag, Integer, Real };

struct Type {
  Kind kind;
  /// For a tensor, its elements'. Null for those that an operator takes in any dtype.
  const DType *dtype;
  bool isOutput = false;
};

/// An argument or a result. A long double holds any value of any element type.
struct Value {
  void *pointer = nullptr;
  long double number = 0;
};

struct Signature {
  Type result;
  std::vector<Type> parameters;
  /// Null for an operator, as both of its sides have a bridge.
  Value (*call)(void *function, const Value *arguments);
};

/// A call of apply, copy, equal or neg, or a whole operator. harness.json says where it is.
struct Site {
  /// The element types of its first tensor, wherever it is compiled.
  std::vector<std::string> dtypes;
};

/// A function that both sides export.
struct Entry {
  const char *name, *symbol, *dtype;
  /// The translation unit that defines it.
  int unit;
  Signature signature;
  std::vector<const char *> parameters;
  /// The sites that are reached through it.
  std::vector<int> sites;

  bool isOperator() const { return !signature.call; }
};

const std::vector<Site> &sites();
const std::vector<Entry> &entries();

template <typename T>
Type typeOf() {
  const DType *dtype = dtypeOf(typeid(T));
  if constexpr (std::is_void_v<std::remove_pointer_t<T>>)
    return {Kind::Nothing, nullptr};
  else if constexpr (std::is_same_v<T, THCState *>)
    return {Kind::State, nullptr};
  else if constexpr (std::is_same_v<T, cudaStream_t>)
    return {Kind::Stream, nullptr};
  else if constexpr (std::is_pointer_v<T>)
    return {Kind::Tensor, dtype};
  else if constexpr (std::is_same_v<T, bool>)
    return {Kind::Flag, nullptr};
  else
    return {std::is_integral_v<T> ? Kind::Integer : Kind::Real, dtype};
}

template <typename T>
T fromValue(const Value &value) {
  if constexpr (std::is_pointer_v<T>)
    return static_cast<T>(value.pointer);
  else if constexpr (std::is_integral_v<T>)
    return static_cast<T>(static_cast<long>(value.number));
  else
    return ScalarConvert<double, T>::to(static_cast<double>(value.number));
}

template <typename T>
Value toValue(T value) {
  if constexpr (std::is_pointer_v<T>)
    return {value, 0};
  else
    return {nullptr, static_cast<long double>(thc_reference::widen(value))};
}

template <typename R, typename... P, size_t... I>
Value callAs(R (*function)(P...), [[maybe_unused]] const Value *arguments,
             std::index_sequence<I...>) {
  if constexpr (std::is_void_v<R>) {
    function(fromValue<P>(arguments[I])...);
    return {};
  } else {
    return toValue(function(fromValue<P>(arguments[I])...));
  }
}

template <typename R, typename... P>
Signature signature() {
  return {typeOf<R>(), {typeOf<P>()...}, [](void *function, const Value *arguments) {
            return callAs(reinterpret_cast<R (*)(P...)>(function), arguments,
                          std::index_sequence_for<P...>());
          }};
}

} // namespace harness
