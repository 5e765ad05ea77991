"""The legacy side's process, on today's PyTorch and the reference THC."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import sys
import types
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from . import ffi, native, pointers, sides
from .calls import Call, news, updated
from .harness import LEGACY, settings
from .pinned import PinnedWindow
from .portable import members, wire
from .portable.serve import Host


class Driver(torch.autograd.Function):
    """Calls an instance of a Function as the old autograd did."""

    @staticmethod
    def forward(ctx: Any, instance: Any, *inputs: Any) -> Any:
        ctx.instance = instance
        instance.needs_input_grad = ctx.needs_input_grad[1:]
        instance.mark_dirty = ctx.mark_dirty
        instance.mark_non_differentiable = ctx.mark_non_differentiable
        return instance.forward(*inputs)

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        found = ctx.instance.backward(*grads)
        return None, *(found if isinstance(found, tuple) else [found])


class OldFunction(torch.autograd.Function):
    saved_tensors: Any = ()
    saved_variables: Any = ()
    needs_input_grad: Any = ()
    requires_grad = True

    def __init__(self) -> None:
        """Today's would warn."""

    def __call__(self, *inputs: Any) -> Any:
        apply: Any = Driver.apply
        return apply(self, *inputs)

    def save_for_backward(self, *tensors: Any) -> None:
        self.saved_tensors = self.saved_variables = tensors


class Served:
    """Gives the legacy Python the modules that verify built, and the packages that hold them."""

    def __init__(self) -> None:
        self.modules: dict[str, types.ModuleType] = {}
        self.skips_packages = False

    def named(self, name: str) -> types.ModuleType | None:
        last = name.rpartition(".")[2]
        found = [one for own, one in self.modules.items() if own.rpartition(".")[2] == last]
        return self.modules.get(name, next(iter(found), None))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        real = PathFinder.find_spec(name, path)
        origin = (real and real.origin) or ""
        module = self.named(name)
        # torch.utils.ffi generated a package, which a tree may have committed.
        is_source = origin.endswith(".py") and b"_wrap_function" not in Path(origin).read_bytes()
        is_folder = bool(real and not origin and "." not in name and name not in self.modules)
        if module and not is_source and not is_folder:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        holds_one = any(name.rpartition(".")[2] in own.split(".")[:-1] for own in self.modules)
        is_own = f"{os.sep}{LEGACY}{os.sep}" in origin and origin.endswith("__init__.py")
        if (holds_one and not real) or (self.skips_packages and is_own):
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = real.submodule_search_locations if real else []
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        served = vars(self.named(module.__name__) or module)
        vars(module).update({name: one for name, one in served.items() if name[:2] != "__"})


class Reference(Host):
    window: PinnedWindow

    def __init__(self) -> None:
        super().__init__()
        self.served = Served()
        self.opened: dict[str, tuple[str, types.ModuleType]] = {}
        self.modes: dict[str, Any] = {}
        self.stream: contextlib.AbstractContextManager[Any] = contextlib.nullcontext()
        self.random: list[torch.Tensor] = []
        self.library = b""
        self.libraries: dict[str, bytes] = {}
        #: The request of a call that the port runs too, until the port's values have followed it.
        self.overlapped: dict[str, Any] | None = None

    def open(self, name: str, path: str, is_ffi: bool) -> types.ModuleType:
        # pybind11 keeps one module for each full name.
        stem = LEGACY if is_ffi else name.rpartition(".")[2]
        module = members.load_library(f"thcm_{len(self.opened)}.{stem}", path)
        if is_ffi:
            functions = members.of_module(module)
            for member in functions.values():
                member.replace(ffi.Function(member.function))
            vars(module)["__all__"] = list(functions)
        self.opened[path] = name, module
        return module

    def load(self, label: str, name: str, path: str, is_ffi: bool) -> dict[str, str | None]:
        found = super().load(label, name, path, is_ffi)
        self.libraries.update(
            dict.fromkeys([label, *(f"{label}.{one}" for one in found)], os.fsencode(path))
        )
        return found

    def prefer(self, paths: list[str]) -> None:
        self.served.modules = {}
        for name, module in (self.opened[path] for path in paths if path in self.opened):
            self.served.modules.setdefault(name, module)

    def import_legacy(self, load: Callable[[], types.ModuleType]) -> types.ModuleType:
        from torch.utils import cpp_extension

        if self.served not in sys.meta_path:
            sys.meta_path.insert(0, self.served)
            for builder in ("load", "load_inline"):
                setattr(cpp_extension, builder, lambda name, *_, **__: self.served.modules[name])
        with contextlib.ExitStack() as patches:
            for owner in (torch.autograd, torch.autograd.function):
                patches.enter_context(mock.patch.object(owner, "Function", OldFunction))
            with contextlib.suppress(Exception):
                return load()
            # A package's __init__ often imports far more of the old code than the file needs.
            with mock.patch.object(self.served, "skips_packages", True):
                return load()

    def call(
        self, name: str, args: Any, kwargs: Any, trial: list[Any], dropped: list[int]
    ) -> dict[str, Any]:
        self.library = self.libraries.get(name, b"")
        fields = super().call(name, args, kwargs, trial, dropped)
        if self.overlapped:
            packer = wire.Packer(self.encode, self.overlapped["size"])
            # As text, since 1 == 1.0 == True.
            own = json.dumps(packer.message([fields[one] for one in sides.VALUES])).encode()
            if self.ported_values() == own and self.window.holds(packer.places()):
                return {key: one for key, one in fields.items() if key not in sides.VALUES}
        return fields

    def ported_values(self) -> bytes:
        self.overlapped = None
        try:
            return wire.awaited(self.channel)
        except (EOFError, ConnectionError):
            # The port has crashed, and its words are to be the last in the log.
            os._exit(0)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        self.overlapped = request if request["overlaps"] else None
        reply = super().answer(request)
        if self.overlapped:
            # The call failed before it came to them.
            self.ported_values()
        return reply

    def run(self, function: Any, args: Any, kwargs: Any, trial: list[Any]) -> dict[str, Any]:
        fill, failing_launch, modes, random = trial
        self.random = updated(self.random, random)
        if modes:
            self.modes, self.stream = modes, sides.adopt(modes)
        with self.stream:
            side = sides.LocalSide(LEGACY, function, self.library)
            outcome = side.run(Call("", args, kwargs, self.random), fill, failing_launch)
        fields = {**vars(outcome), "probes": sorted(outcome.probes)}
        fields["random"] = news(outcome.random, self.random)
        return {name: value for name, value in fields.items() if name != "call"}

    def rest(self) -> None:
        """The call may have changed a setting."""
        if self.modes:
            sides.adopt(self.modes)

    def memory(self) -> list[int]:
        return sides.memory_in_use()

    def encode(self, value: Any) -> Any:
        return pointers.packed(value) if pointers.is_pointer(value) else super().encode(value)

    def decode(self, fields: Any) -> Any:
        return pointers.unpacked(fields) if "cffi" in fields else super().decode(fields)


if __name__ == "__main__":
    if settings()["device"] == "cuda":
        # The device's context is made now, while the port's process makes its own.
        native.oracle().thcm_settle(ctypes.byref(ctypes.c_int()))
    Reference().serve(PinnedWindow)
