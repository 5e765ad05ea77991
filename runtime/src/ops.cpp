// The elementwise operators: their checks, and the kernel that each one runs.
#include "tensoriter/ops.h"

#include "arithmetic.h"
#include "check.h"
#include "kernels.h"

namespace tensoriter {
namespace {

using detail::kEqual;
using detail::kGreater;
using detail::kLess;
using detail::refuse;

constexpr unsigned kUnequal = kLess | kGreater | detail::kUnordered;

TensorIteratorConfig binary(const char *op, const TensorView &out, const Input &a, const Input &b) {
  TensorIteratorConfig config(op);
  config.add_output(out).add_input(a).add_input(b);
  return config;
}

TensorIterator arithmetic(const char *op, const TensorView &out, const Input &a, const Input &b) {
  return binary(op, out, a, b).enforce_safe_casting_to_output(true).build();
}

TensorIterator floating(const char *op, const TensorView &out, const Input &a, const Input &b) {
  return binary(op, out, a, b)
      .promote_integer_inputs_to_float(true)
      .enforce_safe_casting_to_output(true)
      .build();
}

void check_not_complex(const TensorIterator &iter) {
  if (category_of(iter.common_dtype()) == Category::Complex)
    refuse(iter.name(), "the inputs are ", name_of(iter.dtype(1)), " and ", name_of(iter.dtype(2)),
           ", but must not be complex");
}

void check_alpha(const TensorIterator &iter, const Scalar &alpha) {
  constexpr const char *kKinds[] = {"a bool", "an integer", "floating-point", "complex"};
  const Category result = category_of(iter.common_dtype());
  const bool fits = alpha.category() == Category::Bool
                        ? result == Category::Bool
                        : alpha.category() == Category::Integer || alpha.category() <= result;
  if (!fits)
    refuse(iter.name(), "alpha is ", kKinds[static_cast<int>(alpha.category())],
           ", but the result is ", name_of(iter.common_dtype()));
}

Scalar negated(const Scalar &value) {
  if (value.category() == Category::Complex)
    return detail::negated(value.to<Complex<double>>());
  if (value.category() == Category::Floating)
    return -value.to<double>();
  return detail::negated(value.to<int64_t>());
}

Scalar reciprocal(const Scalar &value, DType dtype) {
  if (category_of(dtype) == Category::Complex)
    return detail::quotient(Complex<double>{1, 0}, value.to<Complex<double>>());
  return 1 / value.to<double>();
}

void compare(const char *op, cudaStream_t stream, const TensorView &out, const Input &a,
             const Input &b, unsigned outcomes) {
  const TensorIterator iter = binary(op, out, a, b).build();
  if (((outcomes & kLess) != 0) != ((outcomes & kGreater) != 0))
    check_not_complex(iter);
  detail::compare_kernel(stream, iter, outcomes);
}

} // namespace

void neg(cudaStream_t stream, const TensorView &out, const TensorView &self) {
  if (self.dtype() == DType::Bool)
    refuse("neg", "input 0 is bool, which has no negation; logical_xor with true inverts a mask");
  detail::check_on_gpu("neg", {"input 0", self});
  detail::neg_kernel(stream, TensorIteratorConfig("neg")
                                 .add_output(out)
                                 .add_input(self)
                                 .check_all_same_dtype(true)
                                 .build());
}

bool equal(cudaStream_t stream, const TensorView &self, const TensorView &other) {
  detail::check_same_device("equal", {"self", self}, {"other", other});
  detail::check_on_gpu("equal", {"self", self});
  if (self.sizes() != other.sizes())
    return false;
  return self.numel() == 0 ||
         detail::equal_kernel(
             stream, TensorIteratorConfig("equal").add_input(self).add_input(other).build());
}

void add(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b,
         const Scalar &alpha) {
  const TensorIterator iter = arithmetic("add", out, a, b);
  check_alpha(iter, alpha);
  detail::add_kernel(stream, iter, alpha);
}

void sub(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b,
         const Scalar &alpha) {
  if (a.dtype() == DType::Bool || b.dtype() == DType::Bool)
    refuse("sub", "the inputs are ", name_of(a.dtype()), " and ", name_of(b.dtype()),
           ", but bool has no subtraction; use logical_xor");
  const TensorIterator iter = arithmetic("sub", out, a, b);
  check_alpha(iter, alpha);
  detail::add_kernel(stream, iter, negated(alpha));
}

void mul(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  detail::mul_kernel(stream, arithmetic("mul", out, a, b));
}

void div(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  TensorIterator iter = floating("div", out, a, b);
  if (!iter.is_cpu_scalar(2)) {
    detail::div_kernel(stream, iter);
    return;
  }
  // PyTorch multiplies by the reciprocal of a scalar, and the last bit shows it.
  iter.replace_scalar(2, reciprocal(iter.scalar(2), iter.common_dtype()));
  detail::mul_kernel(stream, iter);
}

void atan2(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  const TensorIterator iter = floating("atan2", out, a, b);
  check_not_complex(iter);
  detail::atan2_kernel(stream, iter);
}

void logical_xor(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  compare("logical_xor", stream, out, a, b, kUnequal | detail::kOfTruthValues);
}

void eq(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  compare("eq", stream, out, a, b, kEqual);
}

void ne(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  compare("ne", stream, out, a, b, kUnequal);
}

void lt(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  compare("lt", stream, out, a, b, kLess);
}

void le(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  compare("le", stream, out, a, b, kLess | kEqual);
}

void gt(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  compare("gt", stream, out, a, b, kGreater);
}

void ge(cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
  compare("ge", stream, out, a, b, kGreater | kEqual);
}

} // namespace tensoriter
