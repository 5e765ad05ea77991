"""Tells a fault of the port from a generated call that the legacy code was not written for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import torch

from .calls import MARGIN, Call, mapped
from .sides import Outcome

LACKING = re.compile(r"Dimension out of range \(expected to be in range of \[-(\d+), .*got (\d+)\)")


def with_more_dimensions(call: Call, error: BaseException | None) -> Iterator[Call]:
    """The error gives the rank of a tensor and the dimension that it lacks, but not which it is."""
    lack = LACKING.search(str(error))
    if not lack:
        return
    rank, wanted = int(lack[1]), int(lack[2]) + 1
    short = [id(tensor) for tensor in call.tensors() if tensor.dim() == rank]

    def grown(chosen: list[int]) -> Call:
        def grow(value: Any) -> Any:
            is_chosen = isinstance(value, torch.Tensor) and id(value) in chosen
            return value[(..., *[None] * (wanted - rank))] if is_chosen else value

        return replace(call, args=mapped(call.args, grow), kwargs=mapped(call.kwargs, grow))

    yield from (grown([one]) for one in short)
    if len(short) > 1:
        yield grown(short)


def flaw_of(
    call: Call, legacy: Outcome, ported: Outcome, agrees: Callable[[Call, int], bool]
) -> str | None:
    """Of a call that differed. `agrees` runs both sides, with so many bytes around each tensor."""
    # TH code may read a size that its tensor lacks and make no use of it, where ATen raises.
    if not legacy.error and any(agrees(one, 0) for one in with_more_dimensions(call, ported.error)):
        return "a tensor lacks a dimension whose size the legacy code reads"
    # It may read out of bounds in a way that the search did not notice.
    if call.tensors() and agrees(call, MARGIN):
        return "its result depends on the memory around its arguments"
    return None
