// Gives a function to Python as torch.utils.ffi did: m.def("f", aten_compat::wrap(&f)).
#pragma once

#include <ATen/core/LegacyTypeDispatch.h>
#include <c10/core/DeviceGuard.h>
#include <torch/csrc/utils/pybind.h>

#include <type_traits>
#include <vector>

namespace aten_compat {
namespace binding {

/// A tensor, or an undefined one for None and for cffi's NULL.
struct Tensor {
  at::Tensor tensor;
  operator at::Tensor &() { return tensor; }
};

/// A pointer from cffi's `new` or `cast`, from an earlier call, or to a copy of a list or of bytes.
template <typename T>
struct Pointer {
  using Element = std::conditional_t<std::is_arithmetic_v<T>, std::remove_cv_t<T>, char>;

  void *address = nullptr;
  std::unique_ptr<Element[]> copy;
  operator T *() const { return static_cast<T *>(copy ? copy.get() : address); }
};

/// What Python passes for a parameter of type T.
template <typename T, typename = void>
struct Argument {
  using type = T;
};
template <>
struct Argument<at::Tensor> {
  using type = Tensor;
};
template <typename T>
struct Argument<T *> {
  using type = Pointer<T>;
};
template <typename T>
struct Argument<T, std::enable_if_t<std::is_enum_v<T>>> {
  using type = long long;
};

/// The address in None or in one of cffi's pointers. cffi is loaded only if the caller uses it.
inline bool address_of(pybind11::handle value, void *&address) {
  address = nullptr;
  if (value.is_none())
    return true;
  if (std::string_view(Py_TYPE(value.ptr())->tp_name).rfind("_cffi_backend.", 0) != 0)
    return false;
  auto cffi = pybind11::module_::import("_cffi_backend");
  pybind11::int_ number = cffi.attr("cast")(cffi.attr("new_primitive_type")("uintptr_t"), value);
  address = PyLong_AsVoidPtr(number.ptr());
  return true;
}

template <typename T>
void enter_device(c10::OptionalDeviceGuard &guard, const T &argument) {
  if constexpr (std::is_same_v<T, Tensor>)
    if (!guard.current_device() && argument.tensor.defined() && argument.tensor.is_cuda())
      guard.reset_device(argument.tensor.device());
}

/// An enumerator comes back as a number, and a pointer as a capsule that other functions take.
template <typename T>
auto to_python(T result) {
  if constexpr (std::is_enum_v<T>)
    return static_cast<long long>(result);
  else if constexpr (std::is_pointer_v<T> && !std::is_convertible_v<T, const char *>)
    return const_cast<void *>(static_cast<const void *>(result));
  else
    return result;
}

} // namespace binding

/// The function writes to its tensors unseen by autograd, on the device of the first CUDA one, and
/// other Python threads run meanwhile.
template <typename Result, typename... Parameters>
auto wrap(Result (*function)(Parameters...)) {
  return [function](typename binding::Argument<std::decay_t<Parameters>>::type... arguments) {
    pybind11::gil_scoped_release unlocked;
    at::AutoDispatchBelowADInplaceOrView untracked;
    c10::OptionalDeviceGuard device;
    (binding::enter_device(device, arguments), ...);
    if constexpr (std::is_void_v<Result>)
      function(static_cast<Parameters>(arguments)...);
    else
      return binding::to_python(function(static_cast<Parameters>(arguments)...));
  };
}

} // namespace aten_compat

namespace pybind11::detail {

template <>
struct type_caster<aten_compat::binding::Tensor> {
  PYBIND11_TYPE_CASTER(aten_compat::binding::Tensor, const_name("torch.Tensor | None"));

  bool load(handle source, bool convert) {
    if (void *address = nullptr; aten_compat::binding::address_of(source, address))
      return address == nullptr;
    make_caster<at::Tensor> caster;
    if (!caster.load(source, convert))
      return false;
    value.tensor = cast_op<at::Tensor>(std::move(caster));
    return true;
  }
};

template <typename T>
struct type_caster<aten_compat::binding::Pointer<T>> {
  using Element = typename aten_compat::binding::Pointer<T>::Element;
  PYBIND11_TYPE_CASTER(aten_compat::binding::Pointer<T>, const_name("pointer"));

  bool load(handle source, bool convert) {
    if (isinstance<capsule>(source)) {
      value.address = reinterpret_borrow<capsule>(source).get_pointer();
    } else if (isinstance<bytes>(source) && sizeof(Element) == 1) {
      std::string text = reinterpret_borrow<bytes>(source);
      keep(text.c_str(), text.size() + 1);
    } else if (isinstance<list>(source) || isinstance<tuple>(source)) {
      make_caster<std::vector<Element>> caster;
      if (!std::is_arithmetic_v<T> || !caster.load(source, convert))
        return false;
      const std::vector<Element> &elements = caster;
      keep(elements.begin(), elements.size());
    } else {
      return aten_compat::binding::address_of(source, value.address);
    }
    return true;
  }

private:
  template <typename Iterator>
  void keep(Iterator first, size_t count) {
    value.copy = std::make_unique<Element[]>(count);
    std::copy_n(first, count, value.copy.get());
  }
};

} // namespace pybind11::detail
