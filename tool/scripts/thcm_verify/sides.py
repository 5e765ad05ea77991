"""Loads the two sides of a module, and runs one call on one side."""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import os
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

from . import ffi, native
from .calls import Call, leaves, random_state, set_random_state
from .harness import LEGACY, PORTED, Module, settings
from .ledger import Journal

DEVICE_FAULT = 70


@dataclass
class Outcome:
    #: Its arguments, as the call left them.
    call: Call
    result: Any
    error: BaseException | None
    #: A CUDA error that the call left for the next one to find.
    pending: str
    random: list[torch.Tensor]
    launches: int
    waits: int
    strays: int
    #: Only the legacy side has the rest: the probes that it passed, and the reference's trace.
    probes: frozenset[int] = frozenset()
    rounded: bool = False
    message: str = ""

    def values(self) -> Iterator[tuple[str, Any]]:
        yield from leaves(self.result, "the result")
        yield from self.call.arguments()

    def ending(self) -> str:
        if isinstance(self.error, SystemExit):
            return f"calls exit({self.error.code})"
        if self.error:
            return f"raises {(str(self.error).strip() or repr(self.error)).splitlines()[0]!r}"
        return "returns" + (f", and leaves the CUDA error {self.pending!r}" if self.pending else "")

    @property
    def is_unsupported(self) -> bool:
        return self.error is not None and "the reference THC has no body" in str(self.error)


def settle() -> str:
    """Waits for the device. After a fault there the process is of no use, and is taken to crash."""
    if not torch.cuda.is_initialized():
        return ""
    is_fatal = ctypes.c_int()
    error: str = native.oracle().thcm_settle(ctypes.byref(is_fatal)).decode()
    if is_fatal:
        print(f"thc-migrate: CUDA error: {error}", file=sys.stderr, flush=True)
        os._exit(DEVICE_FAULT)
    return error


@functools.cache
def fill_device_memory() -> None:
    native.oracle().thcm_fill_fresh_memory()


def take_probes() -> frozenset[int]:
    count = settings()["probes"]
    if settings()["device_probes"] and torch.cuda.is_initialized():
        native.oracle().thcm_collect_device_hits(count)
    marks = (ctypes.c_char * count).in_dll(native.oracle(), "thcm_hits")
    passed = marks.raw
    ctypes.memset(marks, 0, count)
    return positions(passed)


@functools.lru_cache(maxsize=256)
def positions(marks: bytes) -> frozenset[int]:
    return frozenset(index for index, mark in enumerate(marks) if mark)


@dataclass
class Side:
    name: str
    function: Any
    library: bytes

    def run(self, call: Call, journal: Journal, fill: int = 0, failing_launch: int = 0) -> Outcome:
        """Works on `call`'s own tensors. Fresh memory holds the byte `fill`."""
        set_random_state(call.random)
        watch = native.watch().thcm_watch().contents
        on_gpu = torch.cuda.is_initialized()
        if on_gpu:
            fill_device_memory()
        watch.stream = torch.cuda.current_stream().cuda_stream if on_gpu else None
        if watch.stream:
            # A kernel on the default stream would race with the copying of its arguments.
            settle()
        watch.library, watch.failing_launch = self.library, failing_launch
        watch.launches = watch.waits = watch.strays = 0
        oracle = native.oracle()
        oracle.thcm_clear_trace()
        result = error = None
        journal.enter(self.name)
        watch.fill = fill
        native.fill_host_memory(fill)
        try:
            if isinstance(self.function, ffi.Function):
                result = self.function(*call.args, **call.kwargs)
            else:
                result = native.watch().thcm_call(self.function, call.args, call.kwargs)
        except (Exception, SystemExit) as raised:
            # The traceback would tie the tensors into a cycle.
            error = raised.with_traceback(None)
        finally:
            native.fill_host_memory(None)
            watch.fill, watch.library = -1, None
        counts = watch.launches, watch.waits - oracle.thcm_extra_waits(), watch.strays
        pending = settle()
        journal.leave()
        outcome = Outcome(call, result, error, pending, random_state(), *counts)
        if self.name == LEGACY:
            outcome.probes, outcome.rounded = take_probes(), bool(oracle.thcm_rounded())
            outcome.message = oracle.thcm_message().decode(errors="replace")
        return outcome


def load_library(name: str, path: str) -> types.ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def functions_of(module: types.ModuleType) -> dict[str, Any]:
    return {
        name: one
        for name, one in vars(module).items()
        if isinstance(one, types.BuiltinFunctionType)
    }


def legacy_functions(module: Module) -> dict[str, Side]:
    assert module.legacy
    # pybind11 keeps one module for each full name.
    stem = os.path.basename(module.legacy).split(".")[-2]
    name = f"thcm_{abs(hash(module.legacy))}.{LEGACY if module.is_ffi else stem}"
    return {
        name: Side(LEGACY, ffi.Function(one) if module.is_ffi else one, os.fsencode(module.legacy))
        for name, one in functions_of(load_library(name, module.legacy)).items()
    }


def ported_functions(module: Module, loaded: types.ModuleType) -> dict[str, Side]:
    library = os.fsencode(module.ported)
    return {name: Side(PORTED, one, library) for name, one in functions_of(loaded).items()}
