"""Stands between a generated call and the extension, which seldom checks shapes or indices.

The call first runs on copies with a margin around each tensor. It is refused if it writes there,
or if what it gives depends on what the margins hold. A TH tensor's sizes have a margin too.
"""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

import torch

from . import compare, ffi
from .calls import POISON, Call, bytes_of, mapped, random_state, view_like
from .sides import LocalSide, Outcome

#: Generated sizes may be far off.
MARGIN = 1 << 16
MOST_BYTES = 8 << 20
#: Zeros are safe as indices. A search for the nearest needs values like the tensor's own to go
#: wrong, a maximum needs larger ones, and a sum with small weights needs NaN.
#: With each goes the size of the dimensions that a TH tensor lacks.
FILLS = {"zeros": 0, "alike": 4, "larger": 2, "poison": 1}
#: Atomics move a result by less than this.
NOISE = 1e-4


class Refused(BaseException):
    """It is no Exception, so that a layer's own `except` does not go on without the call."""


@functools.cache
def margin(fill: str, dtype: torch.dtype, device: torch.device) -> torch.Tensor:
    if fill in ("zeros", "poison"):
        byte = POISON if fill == "poison" else 0
        return torch.full([MARGIN], byte, dtype=torch.uint8, device=device)
    values = torch.rand(MARGIN // dtype.itemsize, generator=torch.Generator().manual_seed(0))
    if not dtype.is_floating_point:
        values = values.round() if fill == "alike" else values.ceil()
    elif fill == "larger":
        values = values + 1
    return values.to(device, dtype).view(torch.uint8)


def padded(call: Call, fill: str) -> Call:
    storages: dict[int, torch.UntypedStorage] = {}

    def pad(value: Any) -> Any:
        if not isinstance(value, torch.Tensor) or not value.numel():
            return value
        old, around = value.untyped_storage(), margin(fill, value.dtype, value.device)
        if old.data_ptr() not in storages:
            storages[old.data_ptr()] = torch.cat([around, bytes_of(old), around]).untyped_storage()
        return view_like(value, storages[old.data_ptr()], MARGIN)

    copy = call.copy()
    return Call(call.function, mapped(copy.args, pad), mapped(copy.kwargs, pad), call.random)


def has_its_margins(tensor: torch.Tensor, size: int, fill: str) -> bool:
    """`size` is the bytes that its storage had. A tensor that was resized may have grown."""
    whole = bytes_of(tensor.untyped_storage())
    if len(whole) != size:
        return True
    last = sum((length - 1) * step for length, step in zip(tensor.shape, tensor.stride()))
    end = max((int(tensor.storage_offset()) + last + 1) * tensor.element_size(), size - MARGIN)
    around = margin(fill, tensor.dtype, tensor.device)
    return torch.equal(whole[:MARGIN], around) and torch.equal(
        whole[end:], around[MARGIN - (size - end) :]
    )


@dataclass
class Trace:
    """What the calls of one candidate did."""

    #: Whether reads out of bounds are looked for too, which takes a run for each fill.
    is_thorough: bool = False
    accepted: list[str] = field(default_factory=list)
    probes: set[int] = field(default_factory=set)
    #: Those of a call that was refused, which only show how far it got.
    passed: set[int] = field(default_factory=set)
    #: The function that is running or was refused.
    last: str = ""


class Guard:
    """Takes the place of a function of the extension."""

    trace = Trace()

    def __init__(self, label: str, side: LocalSide) -> None:
        self.label, self.side = label, side
        self.__name__ = re.split(r"[.:]", label)[-1]

    def run(self, call: Call) -> Outcome:
        outcome = self.side.run(call)
        Guard.trace.passed |= outcome.probes
        if outcome.error or outcome.pending:
            raise Refused(outcome.ending())
        if outcome.launches and not torch.cuda.is_initialized():
            raise Refused("needs a GPU")
        return outcome

    def run_padded(self, call: Call, fill: str) -> dict[str, torch.Tensor]:
        copy = padded(call, fill)
        sizes = [tensor.untyped_storage().nbytes() for tensor in copy.tensors()]
        with mock.patch.object(ffi.Bridge, "beyond_last", FILLS[fill]):
            outcome = self.run(copy)
        for tensor, size in zip(copy.tensors(), sizes):
            if size > 2 * MARGIN and not has_its_margins(tensor, size, fill):
                raise Refused("writes out of bounds")
        return compare.tensors(outcome)

    def check(self, call: Call) -> None:
        places = {tensor.device.type for tensor in call.tensors()}
        says_gpu = re.search(r"(?i)cuda|gpu", self.__name__)
        if places == ({"cpu"} if says_gpu else {"cuda"} if "cpu" in self.__name__ else None):
            raise Refused("is for another device")
        if call.nbytes() > MOST_BYTES:
            raise Refused("takes too much memory")
        plain, *others = FILLS
        first = self.run_padded(call, plain)
        if not Guard.trace.is_thorough or not places:
            return
        before = compare.tensors(Outcome(call, None, None))
        for label, value in first.items():
            # NaN would match whatever NaN the port gives. Unwritten memory may hold some.
            if value.isnan().any() and not (label in before and before[label].isnan().any()):
                raise Refused("gives NaN")
        for fill in others:
            again = self.run_padded(call, fill)
            if any(compare.gap(one, again.get(at, one)) > NOISE for at, one in first.items()):
                raise Refused("reads out of bounds, or has no one answer")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        trace, call = Guard.trace, Call(self.label, args, kwargs, random_state())
        trace.last = self.label
        if call.is_plain():
            with torch.no_grad():
                self.check(call)
        outcome = self.run(call)
        trace.accepted.append(self.label)
        trace.probes |= outcome.probes
        return outcome.result
