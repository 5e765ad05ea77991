"""Decides how far two results may be apart. Gaps are relative to the tensor's largest value."""

from __future__ import annotations

import collections
import math
import time
from collections.abc import Iterator
from typing import Callable, NamedTuple

import torch

from . import compare
from .sides import Outcome

#: Noise gets this many times what was seen, or as many units in the last place.
NOISE_FACTOR = 4
#: In units in the last place: what another order of summation may cost.
ROUNDING = 64
#: A side that differs from itself by more than this is not noisy but undefined.
MOST_NOISE = 0.1
#: How often a side is run again: at least, and at most for a gap that may be noise.
RERUNS, MOST_RERUNS, MOST_SECONDS = 8, 256, 2.0
HELD_BYTES = 1 << 24

Rerun = Callable[[], Outcome]


class Tolerance(NamedTuple):
    gap: float = 0.0
    reason: str = ""


class Undefined(Exception):
    """The legacy side has no one answer to this call."""


def epsilon(tensor: torch.Tensor) -> float:
    """A Python float is mostly a C float."""
    dtype = torch.float32 if tensor.dim() == 0 and tensor.dtype == torch.float64 else tensor.dtype
    return torch.finfo(dtype).eps if dtype.is_floating_point else 0.0


def rounding(tensor: torch.Tensor, reason: str) -> Tolerance:
    return Tolerance(ROUNDING * epsilon(tensor), reason)


def gaps_to(first: torch.Tensor, label: str, rerun: Rerun, is_patient: bool) -> Iterator[float]:
    """Atomics keep one order for as long as nothing changes. So each run has its tensors at other
    addresses, and follows a kernel of another size."""
    held: collections.deque[Outcome] = collections.deque(maxlen=5)
    deadline = time.monotonic() + MOST_SECONDS
    for run in range(MOST_RERUNS if is_patient else RERUNS):
        if run >= RERUNS and time.monotonic() > deadline:
            return
        torch.zeros(run * 7919 % 200_000, device=first.device)
        outcome = rerun()
        if outcome.call.nbytes() + first.nbytes < HELD_BYTES:
            held.append(outcome)
        again = compare.tensors(outcome).get(label)
        yield math.inf if again is None else compare.gap(first, again)


def of_legacy(first: torch.Tensor, label: str, gap: float, rerun: Rerun) -> Tolerance:
    spread = 0.0
    for run, moved in enumerate(gaps_to(first, label, rerun, gap <= MOST_NOISE), 1):
        spread = max(spread, moved)
        if spread > MOST_NOISE:
            raise Undefined(f"{label} changes from one run of the legacy side to the next")
        if run >= RERUNS and gap <= NOISE_FACTOR * spread:
            break
    allowed = NOISE_FACTOR * max(spread, epsilon(first))
    return Tolerance(allowed, "the legacy side differs from itself") if spread else Tolerance()


def of_rare_order(first: torch.Tensor, label: str, gap: float, rerun: Rerun) -> Tolerance:
    """An order of atomics may be too rare to see again. Then the port, run again, agrees."""
    if gap <= math.sqrt(epsilon(first)) and 0 in gaps_to(first, label, rerun, True):
        return Tolerance(gap, "the port, run again, gave the legacy side's very bits")
    return Tolerance()
