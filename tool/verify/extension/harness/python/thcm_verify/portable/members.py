"""What a built module offers: functions, the methods and fields of its classes, and operators."""

import functools
import importlib.util
import os
import sys
import types
from typing import Any, Callable, Dict, Iterator, NamedTuple, Set, Tuple

import torch

#: They are pybind11's own, or are called by the interpreter at any time.
UNCOMPARED = ("_pybind11_conduit_v1_", "__repr__", "__str__", "__hash__", "__eq__", "__setstate__")


class Member(NamedTuple):
    function: Any
    #: Makes Python call something else in its place.
    replace: Callable[[Any], None]


def load_library(name: str, path: str) -> types.ModuleType:
    """`path` may be the folder of a package, as torch.utils.ffi made one."""
    spec = importlib.util.spec_from_file_location(
        name, os.path.join(path, "__init__.py") if os.path.isdir(path) else path
    )
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def is_module(path: str) -> bool:
    """A library that only registers operators is not."""
    if os.path.isdir(path):
        return True
    with open(path, "rb") as library:
        return b"PyInit_" in library.read()


def replace_method(owner: type, name: str, new: Any) -> None:
    setattr(owner, name, lambda *args, **kwargs: new(*args, **kwargs))


def replace_accessor(owner: type, name: str, which: str, new: Any) -> None:
    setattr(owner, name, getattr(vars(owner)[name], which)(new))


def of_class(owner: type) -> Iterator[Tuple[str, Member]]:
    for name, value in vars(owner).items():
        if type(value).__name__ == "instancemethod" and name not in UNCOMPARED:
            yield name, Member(getattr(owner, name), functools.partial(replace_method, owner, name))
        elif type(value) is property:
            replace = functools.partial(replace_accessor, owner, name)
            yield name, Member(value.fget, functools.partial(replace, "getter"))
            if value.fset:
                yield name + "=", Member(value.fset, functools.partial(replace, "setter"))


def of_module(module: types.ModuleType) -> Dict[str, Member]:
    found = {}
    for name, value in vars(module).items():
        # torch.utils.ffi listed its wrappers, and those of a stable module hold their operators.
        is_wrapper = name in getattr(module, "__all__", ()) or (
            isinstance(value, types.FunctionType) and hasattr(value, "operator")
        )
        if isinstance(value, types.BuiltinFunctionType) or is_wrapper:
            found[name] = Member(value, functools.partial(setattr, module, name))
        elif type(value).__name__ == "pybind11_type" and not hasattr(value, "__members__"):
            found.update((f"{name}.{inner}", member) for inner, member in of_class(value))
    return found


def operator_names() -> Set[str]:
    """As "lab::scale". PyTorch has listed them since 1.3."""
    return {one.name for one in getattr(torch._C, "_jit_get_all_schemas", list)()}


def of_operator(name: str) -> Member:
    space, _, own = name.partition("::")
    packet = getattr(getattr(torch.ops, space), own)

    def replace(new: Any) -> None:
        packet._op = new
        # TorchScript knows an operator by this object.
        torch.jit._builtins._register_builtin(new, name)

    return Member(getattr(packet, "_op", packet), replace)
