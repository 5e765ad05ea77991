"""Inside the user's command: makes an import, or a JIT call, give the module that verify built.

This is imported by every Python that the command starts, so PyTorch is left until it is needed.
"""

from __future__ import annotations

import functools
import importlib.util
import os
import sys
import types
from collections.abc import Sequence
from importlib.abc import Loader
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from typing import Any

from . import deferred, native
from .harness import AHEAD_VARIABLE, SESSION_VARIABLE, Module, Session


@functools.cache
def session() -> Session:
    return Session.load(os.environ[SESSION_VARIABLE])


#: By label, the modules that this process loaded before it imported any of the tree.
LOADED: dict[str, types.ModuleType | None] = {}


class Alias(Loader):
    def __init__(self, loaded: types.ModuleType | None) -> None:
        self.names = vars(loaded) if loaded else {}

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module).update({name: one for name, one in self.names.items() if name[:2] != "__"})


class ComparingLoader(ExtensionFileLoader):
    def __init__(self, name: str, module: Module) -> None:
        super().__init__(name, module.ported)
        self.module = module

    def create_module(self, spec: ModuleSpec) -> types.ModuleType:
        import torch  # noqa: F401

        return super().create_module(spec)

    def exec_module(self, module: types.ModuleType) -> None:
        from . import live

        super().exec_module(module)
        live.attach(self.module, module)


def spec_of(name: str, module: Module) -> ModuleSpec | None:
    if module.label in LOADED:
        return ModuleSpec(name, Alias(LOADED[module.label]))
    return importlib.util.spec_from_file_location(
        name, module.ported, loader=ComparingLoader(name, module)
    )


@functools.cache
def load_jit(index: int, is_python_module: bool) -> Any:
    module = session().modules[index]
    if not is_python_module:
        sys.modules["torch"].ops.load_library(module.ported)
        return module.ported
    # pybind11 keeps one module for each full name, and a setup script may build this name too.
    spec = spec_of(f"jit{index}.{module.name}", module)
    assert spec and spec.loader
    loaded = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


def served(real: Any) -> Any:
    @functools.wraps(real)
    def load(name: str, *args: Any, **kwargs: Any) -> Any:
        deferred.exit_if_set_aside(name)
        for index, module in enumerate(session().modules):
            if module.name == name and not module.place:
                return load_jit(index, kwargs.get("is_python_module", True))
        return real(name, *args, **kwargs)

    return load


def patch_jit(builder: Any) -> None:
    for name in ("load", "load_inline"):
        setattr(builder, name, served(getattr(builder, name)))


def patch_operators(ops: Any) -> None:
    real = ops._Ops.load_library

    def load_library(self: Any, path: str) -> None:
        from . import live

        module = next(
            (one for one in session().modules if one.ported == os.path.realpath(path)), None
        )
        if not module or module.label not in LOADED:
            real(self, path)
            if module:
                live.attach(module, None)

    ops._Ops.load_library = load_library


def patch_autograd(autograd: Any) -> None:
    # A class method, which newer releases have in C.
    real = vars(autograd.Function)["apply"]

    def apply(owner: type, *args: Any, **kwargs: Any) -> Any:
        from . import live_layers

        live_layers.before_apply(owner, args)
        return real.__get__(None, owner)(*args, **kwargs)

    if session().layers:
        autograd.Function.apply = classmethod(apply)


PATCHES = {
    "torch.utils.cpp_extension": patch_jit,
    "torch._ops": patch_operators,
    "torch.autograd.function": patch_autograd,
}


class PatchingLoader(SourceFileLoader):
    def exec_module(self, module: types.ModuleType) -> None:
        super().exec_module(module)
        PATCHES[self.name](module)


class Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == "torch" and os.environ.pop(AHEAD_VARIABLE, ""):
            from . import launch

            launch.start_ahead()
        if name in PATCHES:
            spec = PathFinder.find_spec(name, path)
            if spec and spec.origin:
                spec.loader = PatchingLoader(name, spec.origin)
            return spec
        last = name.rpartition(".")[2]
        modules = [
            one for one in session().modules if one.place and one.name.rpartition(".")[2] == last
        ]
        if not modules:
            return None
        # As after `build_ext --inplace`, or else as after an install.
        found = PathFinder.find_spec(name, path)
        origin = os.path.realpath(found.origin) if found and found.origin else None
        in_place = [one for one in modules if one.ported == origin]
        # A package of the same name hides the module for a user too.
        is_hidden = origin is not None and not origin.endswith(".so")
        chosen = in_place or [one for one in modules if one.name == name and not is_hidden]
        return spec_of(name, chosen[0]) if chosen else None


def install() -> None:
    native.watch()
    sys.meta_path.insert(0, Finder())
