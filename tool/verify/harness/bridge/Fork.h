// Either side of an operator: the call's tensors as those of the reference's small ATen.
#pragma once

#include "Call.h"

#include <THC/THCReference.h>

#include <map>

namespace harness::fork {

struct Value {
  at::Tensor tensor;
  double number = 0;
};

using Values = std::vector<Value>;

inline Values results(bool value) { return {{{}, value ? 1.0 : 0.0}}; }
inline Values results(const at::Tensor &tensor) { return {{tensor}}; }
template <class... Tensors>
Values results(const std::tuple<Tensors...> &tensors) {
  return std::apply([](const auto &...each) { return Values{Value{each}...}; }, tensors);
}

inline const std::map<std::string, at::ScalarType> &scalarTypes() {
  using Type = at::ScalarType;
  static const std::map<std::string, Type> Types = {
      {"bool", Type::Make<bool>()},     {"byte", Type::Make<uint8_t>()},
      {"char", Type::Make<int8_t>()},   {"short", Type::Make<int16_t>()},
      {"int", Type::Make<int32_t>()},   {"long", Type::Make<int64_t>()},
      {"half", Type::Make<at::Half>()}, {"float", Type::Make<float>()},
      {"double", Type::Make<double>()}, {"bfloat16", Type::Make<at::BFloat16>()}};
  return Types;
}

inline at::Tensor tensorOver(const bridge::Value &value) {
  const TensorState &state = value.tensor;
  auto impl = std::make_shared<at::TensorImpl>();
  impl->type = scalarTypes().at(value.dtype->name);
  const size_t dims = state.isZeroDim ? 0 : state.size.size();
  impl->shape.assign(state.size.data(), state.size.data() + dims);
  impl->steps.assign(state.stride.data(), state.stride.data() + dims);
  impl->offset = state.offset;
  impl->storage->data = state.storage;
  impl->storage->bytes = state.storageSize * value.dtype->size;
  impl->names = state.isNamed ? "N, C" : "";
  return at::Tensor(impl);
}

inline bridge::Value described(const Value &value) {
  bridge::Value plain;
  plain.number = value.number;
  if (!value.tensor.defined())
    return plain;
  at::TensorImpl &impl = *value.tensor.unsafeGetTensorImpl();
  for (const auto &[name, type] : scalarTypes())
    if (type == impl.type)
      plain.dtype = dtypeNamed(name);
  plain.pointer = &impl;
  TensorState &state = plain.tensor;
  state.isZeroDim = impl.dim() == 0;
  state.isNamed = !impl.names.empty();
  state.size = state.isZeroDim ? at::IntArrayRef{1} : impl.shape;
  state.stride = state.isZeroDim ? at::IntArrayRef{1} : impl.steps;
  state.offset = impl.offset;
  state.storageSize = static_cast<long>(impl.storage->bytes / impl.type.size);
  state.storage = impl.storage->data;
  return plain;
}

/// Calls `function`, and tells the driver what has become of the tensors, also after an error.
inline void run(bridge::Call &call, Values (*function)(Values &)) {
  static const bridge::Call *current;
  current = &call;
  at::host = {static_cast<cudaStream_t>(call.stream),
              [](size_t bytes) { return current->allocate(bytes); }};
  std::map<void *, at::Tensor> tensors;
  Values arguments, returned;
  for (const bridge::Value &value : call.arguments)
    arguments.push_back({value.dtype
                             ? tensors.emplace(value.pointer, tensorOver(value)).first->second
                             : at::Tensor(),
                         static_cast<double>(value.number)});
  std::exception_ptr error;
  try {
    returned = function(arguments);
  } catch (...) {
    error = std::current_exception();
  }
  for (size_t i = 0; i < arguments.size(); ++i)
    call.arguments[i] = described(arguments[i]);
  for (size_t i = 0; i < returned.size(); ++i)
    (i == 0 ? call.result : call.laterResults.emplace_back()) = described(returned[i]);
  if (error)
    std::rethrow_exception(error);
}

} // namespace harness::fork
