// What C can say and C++ has no plain form for.
#pragma once

#include <cstddef>
#include <type_traits>

namespace aten_compat {

/// A compound literal as an object, which lasts to the end of the statement.
template <typename T>
T &lvalue(T &&literal) {
  return literal;
}

/// Gives an array the values that its initialiser had.
template <typename T>
void assign_array(T &target, const std::remove_cv_t<T> &values) {
  if constexpr (std::is_array_v<T>)
    for (std::size_t i = 0; i < std::extent_v<T>; ++i)
      assign_array(target[i], values[i]);
  else
    target = values;
}

/// `target += amount` and its kin, for an enum.
template <typename Enum, typename Amount, typename Operator>
Enum update(Enum &target, Amount amount, Operator apply) {
  return target = static_cast<Enum>(apply(target, amount));
}

/// `target++` or `target--`.
template <typename Enum>
Enum post_add(Enum &target, int amount) {
  const Enum old = target;
  target = static_cast<Enum>(old + amount);
  return old;
}

/// One case of a _Generic. The default has the type `void`.
template <typename Type, typename Value>
struct Case {
  Value value;
};

template <typename Type, typename Value>
Case<Type, Value> when(Value value) {
  return {value};
}

/// The value of the case for `Type`, or else of the default.
template <typename Type, typename First, typename Value, typename... Types, typename... Values>
decltype(auto) select(Case<First, Value> first, Case<Types, Values>... others) {
  using Key = std::decay_t<Type>;
  if constexpr (std::is_same_v<Key, First> ||
                (std::is_void_v<First> && !(std::is_same_v<Key, Types> || ...)))
    return first.value();
  else
    return select<Type>(others...);
}

} // namespace aten_compat
