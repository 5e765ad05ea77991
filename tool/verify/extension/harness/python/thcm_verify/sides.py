"""Runs one call on one side, in this process."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import gc
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch

from . import ffi, native
from .calls import Call, leaves, random_state, set_random_state
from .harness import LEGACY, settings

DEVICE_FAULT = 70
#: What may hold tensors, in a reply of the legacy side's process.
VALUES = ("result", "random", "args", "kwargs")


@dataclass
class Outcome:
    #: Its arguments, as the call left them.
    call: Call
    result: Any
    error: BaseException | None
    #: A CUDA error that the call left for the next one to find.
    pending: str = ""
    random: list[torch.Tensor] = field(default_factory=list)
    launches: int = 0
    waits: int = 0
    strays: int = 0
    #: Only the legacy side has the rest: the probes that it passed, and the reference's trace.
    probes: frozenset[int] = frozenset()
    rounded: bool = False
    message: str = ""
    #: What a second legacy process made of the same calls, if one is running.
    twin: Outcome | None = None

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


def memory_in_use() -> list[int]:
    """Bytes of device memory, blocks from cudaMalloc, and bytes of host memory."""
    gc.collect()
    on_device = torch.cuda.memory_allocated() if torch.cuda.is_initialized() else 0
    return [on_device, native.watch().thcm_watch().contents.blocks, native.host_bytes()]


@functools.cache
def side_stream() -> torch.cuda.ExternalStream:
    return torch.cuda.ExternalStream(int(native.oracle().thcm_new_stream()))


def switches() -> dict[str, tuple[Callable[[], Any], Callable[[Any], Any]]]:
    """How to read and to set each of PyTorch's global settings that an extension can feel."""

    def attribute(owner: Any, name: str) -> tuple[Callable[[], Any], Callable[[Any], Any]]:
        return functools.partial(getattr, owner, name), functools.partial(setattr, owner, name)

    def autocast(device: str, what: str) -> tuple[Callable[[], Any], Callable[[Any], Any]]:
        read = torch.is_autocast_enabled if what == "enabled" else torch.get_autocast_dtype
        write = getattr(torch, f"set_autocast_{what}")
        return functools.partial(read, device), functools.partial(write, device)

    cudnn = torch.backends.cudnn
    return {
        "dtype": (torch.get_default_dtype, torch.set_default_dtype),
        "threads": (torch.get_num_threads, torch.set_num_threads),
        "ordered": (torch.are_deterministic_algorithms_enabled, torch.use_deterministic_algorithms),
        "matmul": attribute(torch.backends.cuda.matmul, "fp32_precision"),
        "conv": attribute(cudnn.conv, "fp32_precision"),  # type: ignore[attr-defined]
        **{name: attribute(cudnn, name) for name in ("enabled", "benchmark", "deterministic")},
        **{
            one + what: autocast(one, what)
            for one in ("cpu", "cuda")
            for what in ("enabled", "dtype")
        },
    }


SWITCHES = switches()


def modes() -> dict[str, Any]:
    """What the legacy side's process must have as this one has it."""
    found = {name: read() for name, (read, _) in SWITCHES.items()}
    if torch.cuda.is_initialized():
        found["gpu"] = torch.cuda.current_device()
        found["has_own_stream"] = bool(native.oracle().thcm_stream())
    return found


def adopt(given: dict[str, Any]) -> contextlib.AbstractContextManager[Any]:
    """Returns the context to run calls in."""
    for name, (read, write) in SWITCHES.items():
        if read() != given[name]:
            write(given[name])
    if "gpu" in given:
        torch.cuda.init()
        torch.cuda.set_device(given["gpu"])
    return (
        torch.cuda.stream(side_stream())
        if given.get("has_own_stream")
        else contextlib.nullcontext()
    )


class Side:
    name: str
    #: Whether it runs on this PyTorch, with its memory filled and its use of CUDA counted.
    is_watched = True
    #: Its docstring, or what a function of torch.utils.ffi takes.
    signature: str | ffi.Signature = ""

    def run_on_copy(self, call: Call, margin: int, fill: int, failing_launch: int) -> Outcome:
        """Fresh memory holds the byte `fill`."""
        raise NotImplementedError

    def memory_in_use(self) -> list[int]:
        return memory_in_use()


class LocalSide(Side):
    def __init__(self, name: str, function: Any, library: bytes) -> None:
        self.name, self.function, self.library = name, function, library

    def run_on_copy(self, call: Call, margin: int, fill: int, failing_launch: int) -> Outcome:
        return self.run(call.copy(margin), fill, failing_launch)

    def run(self, call: Call, fill: int = 0, failing_launch: int = 0) -> Outcome:
        """Works on `call`'s own tensors."""
        set_random_state(call.random)
        watch = native.watch().thcm_watch().contents
        on_gpu = torch.cuda.is_initialized()
        if on_gpu:
            fill_device_memory()
        watch.stream = native.oracle().thcm_stream() if on_gpu else None
        if watch.stream:
            # A kernel on the default stream would race with the copying of its arguments.
            settle()
        watch.library, watch.failing_launch = self.library, failing_launch
        watch.launches = watch.waits = watch.strays = 0
        oracle = native.oracle()
        oracle.thcm_clear_trace()
        result = error = None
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
        outcome = Outcome(call, result, error, pending, random_state(), *counts)
        if self.name == LEGACY:
            outcome.probes, outcome.rounded = take_probes(), bool(oracle.thcm_rounded())
            outcome.message = oracle.thcm_message().decode(errors="replace")
        return outcome
