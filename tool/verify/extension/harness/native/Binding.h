// Makes a C function callable from Python, as torch.utils.ffi did. A pointer crosses as an integer,
// and the function's __doc__ lists its types, for thcm_verify/ffi.py to make the tensors by.
#pragma once

#include <Python.h>

#include <cxxabi.h>

#include <exception>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace thcm {

template <typename T>
std::string kindOf() {
  if constexpr (std::is_floating_point_v<T>)
    return "float";
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    return "int";
  else
    return abi::__cxa_demangle(typeid(T).name(), nullptr, nullptr, nullptr);
}

template <typename T>
T fromPython(PyObject *value) {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<T>(PyLong_AsVoidPtr(value));
  else if constexpr (std::is_floating_point_v<T>)
    return static_cast<T>(PyFloat_AsDouble(value));
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    return static_cast<T>(PyLong_AsLongLong(value));
  else
    return {};
}

template <typename T>
PyObject *toPython(T value) {
  if constexpr (std::is_pointer_v<T>)
    return PyLong_FromSize_t(reinterpret_cast<size_t>(value));
  else if constexpr (std::is_floating_point_v<T>)
    return PyFloat_FromDouble(value);
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    return PyLong_FromLongLong(value);
  else
    Py_RETURN_NONE;
}

template <auto Function>
struct Binding;

template <typename Result, typename... Parameters, Result (*Function)(Parameters...)>
struct Binding<Function> {
  template <size_t... I>
  static PyObject *invoke([[maybe_unused]] PyObject *arguments, std::index_sequence<I...>) {
    const std::tuple<Parameters...> values{
        fromPython<Parameters>(PyTuple_GetItem(arguments, I))...};
    if (PyErr_Occurred())
      return nullptr;
    if constexpr (std::is_void_v<Result>) {
      std::apply(Function, values);
      Py_RETURN_NONE;
    } else {
      return toPython(std::apply(Function, values));
    }
  }

  static PyObject *call(PyObject *, PyObject *arguments) {
    try {
      return invoke(arguments, std::index_sequence_for<Parameters...>());
    } catch (const std::exception &error) {
      return PyErr_Format(PyExc_RuntimeError, "%s", error.what());
    }
  }

  static PyMethodDef named(const char *name) {
    static const std::string kinds = (kindOf<Result>() + ... + (";" + kindOf<Parameters>()));
    return {name, call, METH_VARARGS, kinds.c_str()};
  }
};

} // namespace thcm

#define THCM_BIND(name) thcm::Binding<&name>::named(#name),
