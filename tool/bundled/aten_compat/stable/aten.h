// What extensions use of ATen and PyTorch's stable ABI lacks, written on that ABI.
#pragma once

#ifndef TORCH_TARGET_VERSION
#define TORCH_TARGET_VERSION 0x020b000000000000 // PyTorch 2.11
#endif

#include <torch/csrc/stable/tensor.h>

#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/device.h>
#include <torch/csrc/stable/ops.h>
#include <torch/headeronly/core/Dispatch_v2.h>
#include <torch/headeronly/core/TensorAccessor.h>

// Code that included ATen counts on these.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

// Checks compare and print these types. As templates, they give way to any that PyTorch adds.
namespace c10 {
template <typename T, std::enable_if_t<std::is_same_v<T, HeaderOnlyArrayRef<int64_t>>, int> = 0>
bool operator==(const T &a, const std::common_type_t<T> &b) {
  return a.equals(b);
}
template <typename T, std::enable_if_t<std::is_same_v<T, HeaderOnlyArrayRef<int64_t>>, int> = 0>
bool operator!=(const T &a, const std::common_type_t<T> &b) {
  return !a.equals(b);
}
template <typename T, std::enable_if_t<std::is_same_v<T, HeaderOnlyArrayRef<int64_t>>, int> = 0>
std::ostream &operator<<(std::ostream &out, const T &sizes) {
  out << '[';
  for (size_t i = 0; i < sizes.size(); ++i)
    out << (i ? ", " : "") << sizes[i];
  return out << ']';
}
template <typename T, std::enable_if_t<std::is_same_v<T, DeviceType>, int> = 0>
std::ostream &operator<<(std::ostream &out, const T &type) {
  return out << (type == kCUDA ? "cuda" : type == kCPU ? "cpu" : "other");
}
} // namespace c10
namespace torch::stable {
template <typename T, std::enable_if_t<std::is_same_v<T, Device>, int> = 0>
std::ostream &operator<<(std::ostream &out, const T &device) {
  out << device.type();
  return device.has_index() ? out << ':' << device.index() : out;
}
} // namespace torch::stable

// As PyTorch's own stable classes are.
#pragma GCC visibility push(hidden)
namespace aten {

using torch::headeronly::DeviceType;
using torch::headeronly::Layout;
using torch::headeronly::MemoryFormat;
using torch::headeronly::ScalarType;
using torch::stable::Device;
using torch::stable::Tensor;
using IntArrayRef = torch::headeronly::IntHeaderOnlyArrayRef;
using TensorList = torch::headeronly::HeaderOnlyArrayRef<Tensor>;

/// An operator's results, which it leaves at the start of the stack.
template <typename Result>
struct Results {
  static constexpr size_t count = 1;
  static Result from(StableIValue *stack) { return torch::stable::detail::to<Result>(stack[0]); }
};
template <typename... Each>
struct Results<std::tuple<Each...>> {
  static constexpr size_t count = sizeof...(Each);
  static std::tuple<Each...> from(StableIValue *stack) {
    return from(stack, std::index_sequence_for<Each...>());
  }
  template <size_t... Index>
  static std::tuple<Each...> from(StableIValue *stack, std::index_sequence<Index...>) {
    return {torch::stable::detail::to<Each>(stack[Index])...};
  }
};

/// Calls one of PyTorch's operators through the dispatcher, with every argument of its schema.
template <typename Result = Tensor, typename... Arguments>
Result call(const char *name, const char *overload, const Arguments &...arguments) {
  std::array<StableIValue, sizeof...(Arguments) + Results<Result>::count> stack{
      torch::stable::detail::from(arguments)...};
  if (torch_call_dispatcher(name, overload, stack.data(), TORCH_ABI_VERSION) != TORCH_SUCCESS)
    throw std::runtime_error(std::string(name) + " failed, for the reason that PyTorch has logged");
  return Results<Result>::from(stack.data());
}

/// One dimension, several, or none.
struct OptionalInts {
  OptionalInts() = default;
  OptionalInts(std::nullopt_t) {}
  OptionalInts(int64_t one) : values(std::in_place, 1, one) {}
  OptionalInts(std::initializer_list<int64_t> all) : values(all) {}
  OptionalInts(IntArrayRef all) : values(all.vec()) {}
  OptionalInts(const std::vector<int64_t> &all) : values(all) {}

  std::optional<std::vector<int64_t>> values;
};

/// What kind of tensor a factory makes.
struct TensorOptions {
  TensorOptions() = default;
  TensorOptions(ScalarType dtype) : dtype_opt(dtype) {}
  TensorOptions(Device device) : device_opt(device) {}
  TensorOptions(DeviceType device) : device_opt(device) {}
  TensorOptions(MemoryFormat format) : format_opt(format) {}

  TensorOptions dtype(ScalarType value) const { return with(&TensorOptions::dtype_opt, value); }
  TensorOptions layout(Layout value) const { return with(&TensorOptions::layout_opt, value); }
  TensorOptions device(Device value) const { return with(&TensorOptions::device_opt, value); }
  TensorOptions device(DeviceType type, int index) const { return device(Device(type, index)); }
  TensorOptions pinned_memory(bool value) const { return with(&TensorOptions::pinned_opt, value); }

  std::optional<ScalarType> dtype_opt;
  std::optional<Layout> layout_opt;
  std::optional<Device> device_opt;
  std::optional<bool> pinned_opt;
  std::optional<MemoryFormat> format_opt;

private:
  template <typename T>
  TensorOptions with(std::optional<T> TensorOptions::*field, T value) const {
    TensorOptions changed = *this;
    changed.*field = value;
    return changed;
  }
};

inline TensorOptions options(const Tensor &tensor) {
  return TensorOptions(tensor.scalar_type()).layout(tensor.layout()).device(tensor.device());
}

/// What `Tensor::type()` gave: a dtype on a kind of device.
struct Type : TensorOptions {
  Type(DeviceType kind, ScalarType element) : TensorOptions(TensorOptions(kind).dtype(element)) {}

  bool is_cuda() const { return device_opt->is_cuda(); }
  ScalarType scalarType() const { return *dtype_opt; }
  Type toScalarType(ScalarType element) const { return {device_opt->type(), element}; }
  bool operator==(const Type &other) const {
    return dtype_opt == other.dtype_opt && device_opt == other.device_opt;
  }
  bool operator!=(const Type &other) const { return !(*this == other); }
  friend std::ostream &operator<<(std::ostream &out, const Type &type) {
    return out << type.device_opt->type() << ' ' << *type.dtype_opt;
  }
};

inline Type type(const Tensor &tensor) { return {tensor.device().type(), tensor.scalar_type()}; }

inline bool is_floating(ScalarType dtype) {
  return dtype == ScalarType::Float || dtype == ScalarType::Double || dtype == ScalarType::Half ||
         dtype == ScalarType::BFloat16;
}

inline bool is_floating_point(const Tensor &tensor) { return is_floating(tensor.scalar_type()); }

inline size_t nbytes(const Tensor &tensor) { return tensor.numel() * tensor.element_size(); }

/// Whether both are the same elements in the same shape.
inline bool is_same_view(const Tensor &a, const Tensor &b) {
  return a.data_ptr() == b.data_ptr() && a.scalar_type() == b.scalar_type() &&
         a.sizes().equals(b.sizes()) && a.strides().equals(b.strides());
}

inline Tensor to(const Tensor &self, const TensorOptions &options, bool non_blocking = false,
                 bool copy = false) {
  return torch::stable::to(self, options.dtype_opt, options.layout_opt, options.device_opt,
                           options.pinned_opt, non_blocking, copy, options.format_opt);
}

inline Tensor to(const Tensor &self, Device device, ScalarType dtype, bool non_blocking = false,
                 bool copy = false) {
  return aten::to(self, TensorOptions(device).dtype(dtype), non_blocking, copy);
}

inline Tensor copy_(const Tensor &self, const Tensor &source, bool non_blocking = false) {
  return call("aten::copy_", "", self, source, non_blocking);
}

/// `self[a, b, ...]` in Python.
inline Tensor index(const Tensor &self, std::initializer_list<Tensor> indices) {
  return call("aten::index", "Tensor", self,
              std::vector<std::optional<Tensor>>(indices.begin(), indices.end()));
}

inline Tensor index_put_(const Tensor &self, std::initializer_list<Tensor> indices,
                         const Tensor &values, bool accumulate = false) {
  return call("aten::index_put_", "", self,
              std::vector<std::optional<Tensor>>(indices.begin(), indices.end()), values,
              accumulate);
}

/// The memory under a tensor, as a vector of that tensor's dtype.
struct Storage {
  size_t nbytes() const { return aten::nbytes(all); }
  void *mutable_data() const { return all.mutable_data_ptr(); }

  Tensor all;
};

inline Storage storage(const Tensor &tensor) {
  int64_t bytes = 0;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_storage_size(tensor.get(), &bytes));
  const int64_t count = bytes / static_cast<int64_t>(tensor.element_size()), step = 1;
  return {call("aten::as_strided", "", tensor, IntArrayRef(count), IntArrayRef(step),
               std::optional<int64_t>(0))};
}

inline Tensor set_(const Tensor &self, const Tensor &source) {
  return call("aten::set_", "source_Tensor", self, source);
}

inline Tensor set_(const Tensor &self, const Storage &source) {
  return aten::set_(self, source.all);
}

inline bool can_use_32bit_index_math(const Tensor &tensor, int64_t limit = INT32_MAX) {
  int64_t last = 0;
  for (int64_t d = 0; d < tensor.dim(); ++d)
    last += (tensor.size(d) - 1) * tensor.stride(d);
  return tensor.numel() < limit && (tensor.numel() == 0 || last < limit);
}

inline Tensor from_blob(void *data, IntArrayRef sizes, IntArrayRef strides,
                        const TensorOptions &options = {}) {
  return torch::stable::from_blob(data, sizes, strides,
                                  options.device_opt.value_or(DeviceType::CPU),
                                  options.dtype_opt.value_or(ScalarType::Float));
}

inline Tensor from_blob(void *data, IntArrayRef sizes, const TensorOptions &options = {}) {
  std::vector<int64_t> strides(sizes.size(), 1);
  for (size_t d = sizes.size(); d-- > 1;)
    strides[d - 1] = strides[d] * std::max<int64_t>(sizes[d], 1);
  return aten::from_blob(data, sizes, strides, options);
}

template <typename T>
T *elements(const Tensor &tensor, int64_t dimensions) {
  STD_TORCH_CHECK(tensor.dim() == dimensions, "TensorAccessor expected ", dimensions,
                  " dims but tensor has ", tensor.dim());
  if constexpr (std::is_const_v<T>)
    return tensor.const_data_ptr<std::remove_const_t<T>>();
  else
    return tensor.mutable_data_ptr<T>();
}

template <typename T, size_t N>
torch::headeronly::HeaderOnlyTensorAccessor<T, N> accessor(const Tensor &tensor) {
  return {elements<T>(tensor, N), tensor.sizes().data(), tensor.strides().data()};
}

template <typename T, size_t N,
          template <typename> class Traits = torch::headeronly::DefaultPtrTraits,
          typename Index = int64_t>
torch::headeronly::HeaderOnlyGenericPackedTensorAccessor<T, N, Traits, Index>
packed_accessor(const Tensor &tensor) {
  return {elements<T>(tensor, N), tensor.sizes().data(), tensor.strides().data()};
}

template <typename T, size_t N,
          template <typename> class Traits = torch::headeronly::DefaultPtrTraits>
using PackedTensorAccessor32 =
    torch::headeronly::HeaderOnlyGenericPackedTensorAccessor<T, N, Traits, int32_t>;

template <typename T, size_t N,
          template <typename> class Traits = torch::headeronly::DefaultPtrTraits>
PackedTensorAccessor32<T, N, Traits> packed_accessor32(const Tensor &tensor) {
  STD_TORCH_CHECK(tensor.numel() <= INT32_MAX, "numel needs to be smaller than int32_t max");
  return aten::packed_accessor<T, N, Traits, int32_t>(tensor);
}

template <typename T>
C10_HOST_DEVICE constexpr T ceil_div(T a, T b) {
  return (a + b - 1) / b;
}

/// The type that an operator computes in.
template <typename T>
using opmath_type = std::conditional_t<std::is_same_v<T, torch::headeronly::Half> ||
                                           std::is_same_v<T, torch::headeronly::BFloat16>,
                                       float, T>;

/// The type that elements are summed in.
template <typename T, bool OnGpu>
using acc_type = std::conditional_t<
    std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t,
    std::conditional_t<!OnGpu && std::is_same_v<T, float>, double, opmath_type<T>>>;

template <typename T, size_t>
using SmallVector = std::vector<T>;

inline std::optional<Device> device_of(const Tensor &tensor) {
  return tensor.defined() ? std::optional(tensor.device()) : std::nullopt;
}

inline Device current_device(DeviceType type) {
  return {type, torch::stable::accelerator::getCurrentDeviceIndex()};
}

/// Makes a GPU the current one while it lives. The CPU, and no device, change nothing.
class DeviceGuard {
public:
  explicit DeviceGuard(int index) : guard(std::in_place, index) {}
  explicit DeviceGuard(std::optional<Device> device) {
    if (device && device->is_cuda() && device->has_index())
      guard.emplace(device->index());
  }

private:
  std::optional<torch::stable::accelerator::DeviceGuard> guard;
};

/// Autograd records nothing while it lives.
class NoGradGuard {
public:
  NoGradGuard() { aoti_torch_grad_mode_set_enabled(false); }
  NoGradGuard(const NoGradGuard &) = delete;
  ~NoGradGuard() { aoti_torch_grad_mode_set_enabled(was_enabled); }

private:
  bool was_enabled = aoti_torch_grad_mode_is_enabled();
};

} // namespace aten
#pragma GCC visibility pop

// The operators that this tree calls through the dispatcher.
#if __has_include("dispatched.h")
#include "dispatched.h"
#endif
