// ATen's operators that take or give a Scalar. The stable ABI cannot pass one to the dispatcher, so
// a number goes as a tensor of no dimensions, or through one of the ABI's C functions.
#pragma once

#include "aten.h"

// As PyTorch's own stable classes are.
#pragma GCC visibility push(hidden)
namespace aten {

/// A flag, an integer or a real number.
class Scalar {
public:
  template <typename T, std::enable_if_t<std::is_convertible_v<T, double>, int> = 0>
  Scalar(T value) : real(static_cast<double>(value)) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      integer = static_cast<int64_t>(value);
      kind = std::is_same_v<T, bool> ? ScalarType::Bool : ScalarType::Long;
    }
  }

  ScalarType type() const { return kind; }
  bool isFloatingPoint() const { return kind == ScalarType::Double; }
  template <typename T>
  T to() const {
    return isFloatingPoint() ? static_cast<T>(real) : static_cast<T>(integer);
  }
  int toInt() const { return to<int>(); }
  int64_t toLong() const { return to<int64_t>(); }
  float toFloat() const { return to<float>(); }
  double toDouble() const { return real; }

  /// On the CPU, with no dimensions.
  Tensor tensor() const {
    AtenTensorHandle handle = nullptr;
    TORCH_ERROR_CODE_CHECK(isFloatingPoint() ? aoti_torch_scalar_to_tensor_float64(real, &handle)
                           : kind == ScalarType::Long
                               ? aoti_torch_scalar_to_tensor_int64(integer, &handle)
                               : aoti_torch_scalar_to_tensor_bool(integer != 0, &handle));
    return Tensor(handle);
  }

private:
  double real;
  int64_t integer = 0;
  ScalarType kind = ScalarType::Double;
};

inline Scalar item(const Tensor &self) {
  double real = 0;
  int64_t integer = 0;
  TORCH_ERROR_CODE_CHECK(aten::is_floating_point(self)
                             ? aoti_torch_item_float64(self.get(), &real)
                             : aoti_torch_item_int64(self.get(), &integer));
  return aten::is_floating_point(self) ? Scalar(real) : Scalar(integer);
}

template <typename T>
T item(const Tensor &self) {
  return aten::item(self).to<T>();
}

/// A tensor or a number.
class Operand {
public:
  Operand(const Tensor &tensor) : tensor(tensor) {}
  template <typename T, std::enable_if_t<std::is_convertible_v<T, Scalar>, int> = 0>
  Operand(const T &number) : number(number) {}

  /// A tensor that gives, with `other`, the dtype that this operand does.
  Tensor beside(const Operand &other) const {
    if (tensor)
      return *tensor;
    Tensor wide = number->tensor();
    const ScalarType dtype = other.tensor ? other.tensor->scalar_type() : ScalarType::Float;
    if (number->isFloatingPoint() && (!other.tensor || !is_floating(dtype)))
      return aten::to(wide, ScalarType::Float);
    const bool would_widen = other.tensor && other.tensor->dim() == 0 && dtype != ScalarType::Bool;
    return would_widen ? aten::to(wide, dtype) : wide;
  }

private:
  std::optional<Tensor> tensor;
  std::optional<Scalar> number;
};

inline Tensor binary(const char *name, const Operand &a, const Operand &b) {
  return call(name, "Tensor", a.beside(b), b.beside(a));
}

inline Tensor fill_(const Tensor &self, const Scalar &value) {
  return call("aten::fill_", "Tensor", self, value.tensor());
}

inline Tensor full(IntArrayRef size, const Scalar &value, const TensorOptions &options = {}) {
  const ScalarType implied = value.isFloatingPoint() ? ScalarType::Float : value.type();
  return aten::fill_(torch::stable::empty(size, options.dtype_opt.value_or(implied),
                                          options.layout_opt, options.device_opt,
                                          options.pinned_opt),
                     value);
}

inline Tensor full_like(const Tensor &self, const Scalar &value,
                        const TensorOptions &options = {}) {
  return aten::fill_(call("aten::empty_like", "", self, options.dtype_opt, options.layout_opt,
                          options.device_opt, options.pinned_opt, options.format_opt),
                     value);
}

/// Whole numbers only. They are written on the CPU, and then copied.
template <typename Start, typename End,
          std::enable_if_t<std::is_integral_v<Start> && std::is_integral_v<End>, int> = 0>
Tensor arange(Start start, End end, const TensorOptions &options = {}) {
  const int64_t count = static_cast<int64_t>(end) - static_cast<int64_t>(start);
  const Tensor numbers = torch::stable::empty({count}, ScalarType::Long);
  auto *first = numbers.mutable_data_ptr<int64_t>();
  std::iota(first, first + count, static_cast<int64_t>(start));
  return aten::to(numbers, options);
}

template <typename End, std::enable_if_t<std::is_integral_v<End>, int> = 0>
Tensor arange(End end, const TensorOptions &options = {}) {
  return aten::arange(0, end, options);
}

inline Tensor masked_fill(const Tensor &self, const Tensor &mask, const Scalar &value) {
  return call("aten::masked_fill", "Tensor", self, mask, value.tensor());
}

inline Tensor masked_fill_(const Tensor &self, const Tensor &mask, const Scalar &value) {
  return call("aten::masked_fill_", "Tensor", self, mask, value.tensor());
}

inline Tensor eq(const Operand &a, const Operand &b) { return binary("aten::eq", a, b); }

inline Tensor ne(const Operand &a, const Operand &b) { return binary("aten::ne", a, b); }

inline Tensor lt(const Operand &a, const Operand &b) { return binary("aten::lt", a, b); }

inline Tensor le(const Operand &a, const Operand &b) { return binary("aten::le", a, b); }

inline Tensor gt(const Operand &a, const Operand &b) { return binary("aten::gt", a, b); }

inline Tensor ge(const Operand &a, const Operand &b) { return binary("aten::ge", a, b); }

inline Tensor mul(const Operand &a, const Operand &b) { return binary("aten::mul", a, b); }

inline Tensor mul_(const Tensor &a, const Operand &b) { return binary("aten::mul_", a, b); }

inline Tensor div(const Operand &a, const Operand &b) { return binary("aten::div", a, b); }

inline Tensor div(const Operand &a, const Operand &b, const std::string &rounding) {
  return call("aten::div", "Tensor_mode", a.beside(b), b.beside(a), std::optional(rounding));
}

inline Tensor div_(const Tensor &a, const Operand &b) { return binary("aten::div_", a, b); }

inline Tensor neg(const Tensor &self) { return call("aten::neg", "", self); }

/// ATen subtracts by adding with the opposite factor, so this rounds as its `add` does. The ABI's
/// factor is a real number, which integers refuse, so those are stacked and summed.
inline Tensor add(const Operand &a, const Operand &b, const Scalar &alpha = 1) {
  const Tensor left = a.beside(b), right = b.beside(a);
  if (aten::is_floating_point(left) || aten::is_floating_point(right))
    return torch::stable::subtract(left, right, -alpha.toDouble());
  const Tensor like = aten::mul(left, right);
  std::vector<Tensor> terms;
  for (const Tensor &term : {left, right})
    terms.push_back(call("aten::expand_as", "", aten::to(term, options(like)), like));
  if (alpha.toLong() != 1)
    terms[1] = aten::mul(terms[1], alpha);
  const int64_t first = 0;
  return torch::stable::sum(call("aten::stack", "", terms, first), IntArrayRef(first), false,
                            like.scalar_type());
}

inline Tensor sub(const Operand &a, const Operand &b, const Scalar &alpha = 1) {
  return aten::add(a, b, alpha.isFloatingPoint() ? Scalar(-alpha.toDouble()) : -alpha.toLong());
}

/// Gives `self` the values of an operator's result, as its in-place form does.
inline Tensor keep_in(const Tensor &self, const Tensor &result) {
  STD_TORCH_CHECK(aten::is_floating_point(self) || !aten::is_floating_point(result), "result type ",
                  result.scalar_type(), " can't be cast to ", self.scalar_type());
  return aten::copy_(self, result);
}

inline Tensor add_(const Tensor &a, const Operand &b, const Scalar &alpha = 1) {
  return keep_in(a, aten::add(a, b, alpha));
}

inline Tensor sub_(const Tensor &a, const Operand &b, const Scalar &alpha = 1) {
  return keep_in(a, aten::sub(a, b, alpha));
}

inline Tensor add_out(const Tensor &out, const Tensor &a, const Operand &b,
                      const Scalar &alpha = 1) {
  const Tensor result = aten::add(a, b, alpha);
  if (!out.sizes().equals(result.sizes()))
    call("aten::resize_", "", out, result.sizes(), std::nullopt);
  return keep_in(out, result);
}

/// A bound may be std::nullopt.
inline Tensor clamp(const Tensor &self, const std::optional<Operand> &low,
                    const std::optional<Operand> &high = std::nullopt) {
  auto bound = [&](const std::optional<Operand> &given) {
    return given ? std::optional(aten::to(given->beside(self), self.device())) : std::nullopt;
  };
  return call("aten::clamp", "Tensor", self, bound(low), bound(high));
}

inline Tensor clamp_(const Tensor &self, const std::optional<Operand> &low,
                     const std::optional<Operand> &high = std::nullopt) {
  return keep_in(self, aten::clamp(self, low, high));
}

} // namespace aten
#pragma GCC visibility pop
