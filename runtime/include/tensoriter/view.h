// The arguments of ATen's face: views of tensors, and scalars.
#pragma once

#include "convert.h"
#include "detail/layout.h"

#include <initializer_list>
#include <optional>
#include <vector>

namespace tensoriter {

/// A CUDA device's index, or kHost.
using Device = int;
inline constexpr Device kHost = -1;

/// Sizes or strides, outermost first.
class Dims {
public:
  Dims() = default;
  /// Throws ArgumentError for more than kMaxDims.
  Dims(const int64_t *values, size_t count);
  Dims(std::initializer_list<int64_t> values) : Dims(values.begin(), values.size()) {}
  Dims(const std::vector<int64_t> &values) : Dims(values.data(), values.size()) {}

  int size() const { return size_; }
  int64_t operator[](int d) const { return values_[d]; }
  int64_t &operator[](int d) { return values_[d]; }
  const int64_t *begin() const { return values_; }
  const int64_t *end() const { return values_ + size_; }
  bool operator==(const Dims &other) const;
  bool operator!=(const Dims &other) const { return !(*this == other); }

private:
  int size_ = 0;
  int64_t values_[kMaxDims] = {};
};

/// Describes memory that someone else owns. Strides count elements, and may be zero or negative.
class TensorView {
public:
  /// Throws ArgumentError for a negative size, unequal ranks, or a null or misaligned pointer.
  TensorView(void *data, DType dtype, Device device, const Dims &sizes, const Dims &strides);
  /// Row-major and contiguous.
  TensorView(void *data, DType dtype, Device device, const Dims &sizes);

  void *data() const { return data_; }
  DType dtype() const { return dtype_; }
  Device device() const { return device_; }
  const Dims &sizes() const { return sizes_; }
  const Dims &strides() const { return strides_; }
  int ndim() const { return sizes_.size(); }
  int64_t numel() const { return numel_; }

  detail::Layout layout() const;

private:
  void *data_;
  DType dtype_;
  Device device_;
  Dims sizes_;
  Dims strides_;
  int64_t numel_ = 1;
};

/// A number on the host. It is kept as bool, int64, double or complex128.
class Scalar {
public:
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || is_complex<T>, int> = 0>
  Scalar(T value) {
    if constexpr (std::is_integral_v<T>) {
      category_ = std::is_same_v<T, bool> ? Category::Bool : Category::Integer;
      integer_ = convert<int64_t>(value);
    } else {
      category_ = is_complex<T> ? Category::Complex : Category::Floating;
      complex_ = convert<Complex<double>>(value);
    }
  }

  Category category() const { return category_; }

  template <class T>
  T to() const {
    return category_ <= Category::Integer ? convert<T>(integer_) : convert<T>(complex_);
  }

private:
  Category category_;
  int64_t integer_ = 0;
  Complex<double> complex_ = {};
};

/// An operand that is read: a tensor or a number. A number, or a host tensor with no dimensions,
/// is a CPU scalar, and is read when the call is made.
class Input {
public:
  Input(const TensorView &view);
  template <class T, std::enable_if_t<std::is_convertible_v<T, Scalar>, int> = 0>
  Input(const T &number) : scalar_(Scalar(number)) {}

  /// Empty for a number.
  const std::optional<TensorView> &view() const { return view_; }
  /// Empty unless this is a CPU scalar.
  const std::optional<Scalar> &scalar() const { return scalar_; }
  /// A number counts as bool, int64, float32 or complex64.
  DType dtype() const;

private:
  std::optional<TensorView> view_;
  std::optional<Scalar> scalar_;
};

} // namespace tensoriter
