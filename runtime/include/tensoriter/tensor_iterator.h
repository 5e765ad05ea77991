// ATen's face: checks, broadcasts and promotes the operands of one elementwise kernel.
#pragma once

#include "detail/iteration.h"
#include "error.h"
#include "view.h"

namespace tensoriter {

/// As torch.result_type: tensors with dimensions decide, then those without, then numbers. A later
/// group counts only if its category is higher.
DType result_type(const std::vector<Input> &inputs);

/// Throws ArgumentError if the shapes do not broadcast.
Dims broadcast_shapes(const Dims &a, const Dims &b);

/// Checked operands over one shape. The output, if there is one, is operand 0.
class TensorIterator {
public:
  const char *name() const { return name_; }
  int ntensors() const { return iteration_.operands; }
  int noutputs() const { return noutputs_; }
  int64_t numel() const { return iteration_.numel(); }
  Device device() const { return device_; }
  DType dtype(int operand) const { return dtypes_[operand]; }
  DType common_dtype() const { return common_dtype_; }

  bool is_cpu_scalar(int operand) const { return scalars_[operand].has_value(); }
  const Scalar &scalar(int operand) const { return scalars_[operand].value(); }
  /// Gives a CPU scalar another value. The common dtype stays.
  void replace_scalar(int operand, const Scalar &value) { scalars_[operand].value() = value; }

  const detail::Iteration &iteration() const { return iteration_; }

private:
  friend class TensorIteratorConfig;
  TensorIterator() = default;

  const char *name_ = nullptr;
  int noutputs_ = 0;
  Device device_ = kHost;
  DType common_dtype_ = DType::Bool;
  DType dtypes_[detail::kMaxOperands] = {};
  std::optional<Scalar> scalars_[detail::kMaxOperands];
  detail::Iteration iteration_;
};

class TensorIteratorConfig {
public:
  /// `name` starts every error message, and must outlive the iterator.
  explicit TensorIteratorConfig(const char *name = "TensorIterator") : name_(name) {}

  /// At most one. It is never resized: the inputs must broadcast to its shape.
  TensorIteratorConfig &add_output(const TensorView &output);
  /// Up to seven.
  TensorIteratorConfig &add_input(const Input &input);

  /// Refuses operands whose dtypes differ. Off by default: kernels cast as they load and store.
  TensorIteratorConfig &check_all_same_dtype(bool on) { return set(same_dtype_, on); }
  /// Makes a bool or integer common dtype float32.
  TensorIteratorConfig &promote_integer_inputs_to_float(bool on) { return set(to_float_, on); }
  /// Refuses an output that the common dtype cannot be cast to; see can_cast().
  TensorIteratorConfig &enforce_safe_casting_to_output(bool on) { return set(safe_cast_, on); }
  /// Refuses an output that repeats elements or partly covers an input. On by default.
  TensorIteratorConfig &set_check_mem_overlap(bool on) { return set(check_overlap_, on); }

  /// Throws ArgumentError, naming the operand and the values that disagree.
  TensorIterator build() const;

private:
  TensorIteratorConfig &set(bool &option, bool on) {
    option = on;
    return *this;
  }

  Device find_device() const;
  Dims find_shape() const;
  DType find_common_dtype() const;

  const char *name_;
  std::optional<TensorView> output_;
  std::vector<Input> inputs_;
  bool same_dtype_ = false;
  bool to_float_ = false;
  bool safe_cast_ = false;
  bool check_overlap_ = true;
};

} // namespace tensoriter
