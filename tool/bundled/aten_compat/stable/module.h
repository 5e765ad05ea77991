// A Python module whose functions call the operators of one namespace. It needs no pybind11, and
// only Python's limited API, so one binary serves every Python from 3.10 on.
#pragma once

#ifndef Py_LIMITED_API
#define Py_LIMITED_API 0x030A0000
#endif
#include <Python.h>

#include "box.h"

#include <deque>

/// The block that follows lists the module's functions: m.def("f", "What it does").
#define ATEN_PYTHON_MODULE(NAME, SPACE, M)                                                         \
  static void aten_describe_module(aten::PythonModule &);                                          \
  PyMODINIT_FUNC C10_CONCATENATE(PyInit_, NAME)() {                                                \
    static PyModuleDef definition{PyModuleDef_HEAD_INIT, C10_STRINGIZE(NAME), nullptr, -1};        \
    static PyObject *module =                                                                      \
        aten::PythonModule::create(definition, C10_STRINGIZE(SPACE), aten_describe_module);        \
    Py_XINCREF(module);                                                                            \
    return module;                                                                                 \
  }                                                                                                \
  static void aten_describe_module(aten::PythonModule &M) // NOLINT(bugprone-macro-parentheses)

namespace aten {

/// As pybind11 called a function: no other thread of Python runs meanwhile, such as one of
/// DataParallel's. Use `box` for a function that is safe to call from several threads.
template <auto Function>
void box_with_gil(StableIValue *stack, uint64_t inputs, uint64_t outputs) {
  const struct Held {
    ~Held() { PyGILState_Release(state); }
    PyGILState_STATE state;
  } held{PyGILState_Ensure()};
  box<Function>(stack, inputs, outputs);
}

class PythonModule {
public:
  struct Function {
    /// A Python function that makes empty results of the right shapes, for torch.compile. Without
    /// one, the call is a graph break.
    Function &fake(const char *python) { return fake_ = python, *this; }
    /// The number that the function always returns. The operator leaves it out, as torch.compile
    /// takes no operator that both writes to its arguments and returns a number.
    Function &returns(const char *python) { return result_ = python, *this; }

    const char *name, *doc, *fake_ = nullptr, *result_ = nullptr;
  };

  struct Attribute {
    template <typename T>
    Attribute &operator=(const T &value) {
      PyObject *object = nullptr;
      if constexpr (std::is_same_v<T, bool>)
        object = PyBool_FromLong(value);
      else if constexpr (std::is_integral_v<T>)
        object = PyLong_FromLongLong(value);
      else if constexpr (std::is_floating_point_v<T>)
        object = PyFloat_FromDouble(value);
      else
        object = PyUnicode_FromString(std::string(value).c_str());
      PyObject_SetAttrString(module, name, object);
      Py_XDECREF(object);
      return *this;
    }

    PyObject *module;
    const char *name;
  };

  Function &def(const char *name, const char *doc = "") {
    return functions.emplace_back(Function{name, doc});
  }
  Attribute attr(const char *name) { return {module, name}; }
  Attribute doc() { return attr("__doc__"); }

  /// Null if Python has raised an error. What it makes lasts as long as the operators do.
  static PyObject *create(PyModuleDef &definition, const char *space,
                          void (*describe)(PythonModule &)) {
    PythonModule self{PyModule_Create(&definition)};
    PyObject *scope = Py_BuildValue("{sOss}", "__builtins__", PyEval_GetBuiltins(), "space", space);
    PyObject *code = Py_CompileString(kExport, "<stable module>", Py_file_input);
    if (!self.module || !scope || !code || !PyEval_EvalCode(code, scope, scope))
      return nullptr;
    describe(self);
    for (const Function &one : self.functions)
      if (!PyObject_CallFunction(PyDict_GetItemString(scope, "export"), "Osszz", self.module,
                                 one.name, one.doc, one.fake_, one.result_))
        return nullptr;
    return self.module;
  }

private:
  explicit PythonModule(PyObject *module) : module(module) {}

  static constexpr const char *kExport = R"python(
import contextlib, functools, keyword, torch

library = torch.library.Library(space, "FRAGMENT")

# C++ reserves these names, so no parameter has one.
FUNCTION = """
def __function({0}):
    if not __is_compiling():
        __returned = __direct({0})
    elif __fake:
        __returned = __operator({0})
    else:
        return __torch.compiler.disable(__function)({0})
    return __returned if __result is None else __result
"""

def is_simple(argument):
    is_name = argument.name.isidentifier() and not keyword.iskeyword(argument.name)
    return is_name and not (argument.has_default_value() or argument.kwarg_only)

def export(module, name, doc, fake, result):
    operator = getattr(getattr(torch.ops, space), name).default
    # Autograd does not see the call itself, as it did not see a bound function's.
    library.impl(name, torch.library.fallthrough_kernel, "Autograd")
    if fake:
        torch.library.register_fake(f"{space}::{name}", eval(fake), lib=library)
    direct, parameters = operator, "*args, **kwargs"
    # This saves a quarter of a call's overhead. It is not public, so a release may lack it.
    with contextlib.suppress(AttributeError):
        direct = functools.partial(torch._C._dispatch_call_boxed, operator._handle)
        if all(map(is_simple, operator._schema.arguments)):
            parameters = ", ".join(one.name for one in operator._schema.arguments)
    scope = dict(__torch=torch, __is_compiling=torch.compiler.is_dynamo_compiling, __fake=fake,
                 __direct=direct, __operator=operator, __result=result and eval(result))
    exec(FUNCTION.format(parameters), scope)
    function = scope["__function"]
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = module.__name__, doc
    function.operator = operator
    setattr(module, name, function)
)python";

  PyObject *module;
  std::deque<Function> functions;
};

} // namespace aten
