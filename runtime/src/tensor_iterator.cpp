#include "tensoriter/tensor_iterator.h"

#include "check.h"

namespace tensoriter {
namespace {

using detail::describe;
using detail::Named;
using detail::refuse;

constexpr std::string_view kOutput = "the output";
constexpr std::string_view kInputs[detail::kMaxOperands - 1] = {
    "input 0", "input 1", "input 2", "input 3", "input 4", "input 5", "input 6"};

/// Lets a group of lower rank raise the category, but not the width.
std::optional<DType> combine(std::optional<DType> higher, std::optional<DType> lower) {
  if (!higher || !lower)
    return higher ? higher : lower;
  if (category_of(*lower) <= category_of(*higher))
    return higher;
  if (category_of(*higher) == Category::Floating)
    return *higher == DType::Double ? DType::ComplexDouble : DType::ComplexFloat;
  return lower;
}

std::optional<Dims> try_broadcast(const Dims &a, const Dims &b) {
  Dims shape = a.size() >= b.size() ? a : b;
  const Dims &shorter = a.size() >= b.size() ? b : a;
  for (int d = 0; d < shorter.size(); ++d) {
    int64_t &size = shape[d + shape.size() - shorter.size()];
    if (size == 1)
      size = shorter[d];
    else if (shorter[d] != 1 && shorter[d] != size)
      return std::nullopt;
  }
  return shape;
}

void add_operand(detail::Iteration &iteration, const Dims &shape, const TensorView &view) {
  const int k = iteration.operands;
  iteration.data[k] = static_cast<char *>(view.data());
  iteration.element_size[k] = element_size(view.dtype());
  int dim = 0;
  for (int d = shape.size() - 1, own = view.ndim() - 1; own >= 0; --d, --own)
    if (shape[d] != 1)
      iteration.dims[dim++].strides[k] =
          view.sizes()[own] == 1 ? 0 : view.strides()[own] * iteration.element_size[k];
}

} // namespace

DType result_type(const std::vector<Input> &inputs) {
  if (inputs.empty())
    refuse("result_type", "there are no inputs");
  std::optional<DType> tensors;
  std::optional<DType> zero_dim;
  std::optional<DType> numbers;
  for (const Input &input : inputs) {
    std::optional<DType> &group = !input.view()               ? numbers
                                  : input.view()->ndim() == 0 ? zero_dim
                                                              : tensors;
    group = promote_types(group.value_or(input.dtype()), input.dtype());
  }
  return *combine(tensors, combine(zero_dim, numbers));
}

Dims broadcast_shapes(const Dims &a, const Dims &b) {
  const std::optional<Dims> shape = try_broadcast(a, b);
  if (!shape)
    refuse("broadcast_shapes", describe(a), " does not broadcast with ", describe(b));
  return *shape;
}

TensorIteratorConfig &TensorIteratorConfig::add_output(const TensorView &output) {
  if (output_)
    refuse(name_, "a second output was added, but the limit is 1");
  output_ = output;
  return *this;
}

TensorIteratorConfig &TensorIteratorConfig::add_input(const Input &input) {
  if (inputs_.size() == std::size(kInputs))
    refuse(name_, inputs_.size() + 1, " inputs were added, but the limit is ", std::size(kInputs));
  inputs_.push_back(input);
  return *this;
}

Device TensorIteratorConfig::find_device() const {
  std::optional<Named> first;
  if (output_)
    first.emplace(Named{kOutput, *output_});
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i].scalar())
      continue;
    const Named input{kInputs[i], *inputs_[i].view()};
    if (first)
      check_same_device(name_, *first, input);
    else
      first.emplace(input);
  }
  if (!first)
    refuse(name_, "no operand is on a CUDA device");
  check_on_gpu(name_, *first);
  return first->view.device();
}

Dims TensorIteratorConfig::find_shape() const {
  Dims shape;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (!inputs_[i].view())
      continue;
    const TensorView &view = *inputs_[i].view();
    const std::optional<Dims> both = try_broadcast(shape, view.sizes());
    if (!both)
      refuse(name_, kInputs[i], " has shape ", describe(view.sizes()),
             ", which does not broadcast with the shape ", describe(shape),
             " of the inputs before it");
    shape = *both;
    if (output_)
      detail::check_broadcasts_to(name_, {kInputs[i], view}, {kOutput, *output_});
  }
  return output_ ? output_->sizes() : shape;
}

DType TensorIteratorConfig::find_common_dtype() const {
  DType common = inputs_.empty() ? output_->dtype() : result_type(inputs_);
  if (to_float_ && category_of(common) < Category::Floating)
    common = DType::Float;
  const DType first = output_ ? output_->dtype() : inputs_[0].dtype();
  for (size_t i = 0; same_dtype_ && i < inputs_.size(); ++i)
    if (inputs_[i].dtype() != first)
      refuse(name_, kInputs[i], " is ", name_of(inputs_[i].dtype()), ", but ",
             output_ ? kOutput : kInputs[0], " is ", name_of(first));
  if (safe_cast_ && output_ && !can_cast(common, output_->dtype()))
    refuse(name_, "the result is ", name_of(common), ", which cannot be cast to the ",
           name_of(output_->dtype()), " of the output");
  return common;
}

TensorIterator TensorIteratorConfig::build() const {
  TensorIterator iter;
  iter.name_ = name_;
  iter.device_ = find_device();
  const Dims shape = find_shape();
  iter.common_dtype_ = find_common_dtype();

  detail::Iteration &iteration = iter.iteration_;
  for (int d = shape.size() - 1; d >= 0; --d)
    if (shape[d] != 1)
      iteration.dims[iteration.ndim++].size = shape[d];
  if (output_) {
    if (check_overlap_)
      detail::check_no_repeats(name_, {kOutput, *output_});
    add_operand(iteration, shape, *output_);
    iter.dtypes_[0] = output_->dtype();
    iter.noutputs_ = iteration.operands = 1;
  }
  for (size_t i = 0; i < inputs_.size(); ++i, ++iteration.operands) {
    const Input &input = inputs_[i];
    iter.dtypes_[iteration.operands] = input.dtype();
    iter.scalars_[iteration.operands] = input.scalar();
    if (input.scalar())
      continue;
    if (output_ && check_overlap_)
      check_no_overlap(name_, {kOutput, *output_}, {kInputs[i], *input.view()},
                       detail::Aliasing::ExactIsAllowed);
    add_operand(iteration, shape, *input.view());
  }
  return iter;
}

namespace detail {

void check_arity(const TensorIterator &iter, int arity) {
  const int inputs = iter.ntensors() - iter.noutputs();
  if (iter.noutputs() != 1 || inputs != arity)
    refuse(iter.name(), "the function has 1 output and ", arity, " inputs, but the iterator has ",
           iter.noutputs(), " and ", inputs);
}

void check_apply_operand(const TensorView &view, DType dtype) {
  check_on_gpu("apply", {"an operand", view});
  if (view.dtype() != dtype)
    refuse("apply", "an operand is ", name_of(view.dtype()), ", but is marked as ", name_of(dtype));
}

} // namespace detail
} // namespace tensoriter
