"""Tries generated calls on the legacy side, in this process, and sees how far each gets."""

from __future__ import annotations

import functools
import linecache
import os
import sys
import types
from dataclasses import dataclass
from typing import Any

import torch

from . import ffi, hook, live, parameters, sides
from .drive import Driver
from .guard import Guard, Refused, Trace
from .harness import LEGACY, PORTED, ROOT, Module, is_untouched
from .inputs import Candidate
from .parameters import NoInputs, Parameter
from .portable import members
from .portable.tree import Tree
from .reference import Reference
from .sides import LocalSide
from .targets import Target

#: A probe, a function's label, a layer's key, or the file and number of a line of Python.
Mark = Any


@dataclass
class Result:
    candidate: Candidate
    #: Its forward ran, and called the extension.
    is_accepted: bool
    #: What the calls that will be compared reach, and what all of them did.
    reached: frozenset[Mark]
    passed: frozenset[Mark]
    #: Why it, or its backward, was turned down.
    complaint: str
    #: The function that did so, if one did.
    refuser: str = ""

    @property
    def score(self) -> tuple[bool, int, int]:
        calls = sum(isinstance(one, str) for one in self.reached)
        return self.is_accepted, calls, len(self.passed)


class Bench:
    """The port's Python over the extensions, whichever side's they are."""

    def __init__(self) -> None:
        self.functions: dict[str, Any] = {}
        self.natives: dict[str, list[Parameter]] = {}
        #: Why a function has no parameters there.
        self.obstacles: dict[str, str] = {}
        self.tree = Tree(str(ROOT / PORTED), self.built)

    def built(self, name: str) -> types.ModuleType | None:
        last = name.rpartition(".")[2]
        alike = [one for one in hook.session().modules if one.name.rpartition(".")[2] == last]
        nearest = max(alike, key=lambda one: one.nearness(self.tree.folder or ""), default=None)
        return hook.LOADED.get(nearest.label) if nearest else None

    def driver(self, target: Target, native: list[Parameter] | None) -> Driver:
        if not target.file:
            return Driver(self.functions[target.name], native)
        return Driver(getattr(self.tree.load(target.file), target.name))


def unguarded() -> Bench:
    """For the calls that are compared."""
    bench = Bench()
    for module in hook.session().modules:
        loaded = hook.LOADED[module.label] = live.load_ported(module)
        bench.functions.update(live.attach(module, loaded))
    return bench


def opened(
    reference: Reference, module: Module
) -> tuple[types.ModuleType | None, dict[str, members.Member]]:
    """An untouched legacy side cannot run in this process, so there the port stands in for it."""
    known, loaded = members.operator_names(), None
    if is_untouched() or not module.legacy:
        loaded = live.load_ported(module)
    elif members.is_module(module.legacy):
        loaded = reference.open(module.name, module.legacy, module.is_ffi)
    else:
        torch.ops.load_library(module.legacy)
    return loaded, live.ported_members(loaded, sorted(members.operator_names() - known))


def guarded() -> Bench:
    bench, reference = Bench(), Reference()
    for module in hook.session().modules:
        hook.LOADED[module.label], found = opened(reference, module)
        for name, member in found.items() if module.legacy else []:
            label, function = f"{module.label}.{name}", member.function
            if "." in name:
                continue
            side = LocalSide(LEGACY, function, os.fsencode(module.legacy or ""))
            if is_untouched():
                side = live.side_of(module, member)
            bench.functions[label] = Guard(label, side)
            member.replace(bench.functions[label])
            signature = function if isinstance(function, ffi.Function) else function.__doc__ or ""
            if "::" in name:
                signature = live.signature_of(module, name, None)
            try:
                bench.natives[label] = parameters.of_native(name.rpartition(":")[2], signature)
            except NoInputs as reason:
                bench.obstacles[label] = str(reason)
    return bench


class Lines:
    """Notes the lines of the tree's Python that run."""

    def __init__(self) -> None:
        self.marks: set[Mark] = set()

    def __call__(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        file = in_port(frame.f_code.co_filename)
        if file:
            self.marks.add((file, frame.f_lineno))
        return self if file else None


@functools.cache
def in_port(path: str) -> str:
    root = str(ROOT / PORTED) + os.sep
    return path.removeprefix(root) if path.startswith(root) else ""


def complaint_about(error: BaseException) -> str:
    if isinstance(error, Refused):
        return str(error)
    line, step = "", error.__traceback__
    while step:
        if in_port(path := step.tb_frame.f_code.co_filename):
            line = linecache.getline(path, step.tb_lineno).strip()
        step = step.tb_next
    text = (str(error).strip() or type(error).__name__).splitlines()[0]
    return f"raises {text!r}" + (f" at `{line}`" if line else "")


def attempt(driver: Driver, candidate: Candidate, is_thorough: bool) -> Result:
    trace = Guard.trace = Trace(is_thorough)
    lines = Lines()
    forward: frozenset[Mark] | None = None
    complaint = refuser = ""

    def reached() -> frozenset[Mark]:
        return frozenset([*lines.marks, *trace.accepted, *trace.probes])

    sys.settrace(lines)
    try:
        result = driver.forward(candidate)
        forward = reached() if trace.accepted else None
        driver.backward(result)
    except (Exception, SystemExit, Refused) as error:
        complaint = complaint_about(error)
        refuser = trace.last if isinstance(error, Refused) else ""
    finally:
        sys.settrace(None)
    # PyTorch's own kernels may have faulted too.
    sides.settle()
    kept = reached()
    if forward is not None and refuser:
        # Its forward can still be compared. A backward that Python alone fails in stays, as
        # that may be the port's fault.
        kept, candidate = forward, candidate._replace(has_backward=False)
    passed = reached() | trace.passed
    return Result(candidate, forward is not None, kept, passed, complaint, refuser)
