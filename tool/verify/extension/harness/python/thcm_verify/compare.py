"""Finds where two outcomes differ."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import torch

from . import pointers
from .calls import PLAIN, Foreign, bytes_of, view_like
from .ledger import Difference
from .sides import Outcome

INTEGERS = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


def real(tensor: torch.Tensor) -> torch.Tensor:
    tensor = tensor.detach()
    return torch.view_as_real(tensor.resolve_conj()) if tensor.is_complex() else tensor


def bits(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.view(INTEGERS[tensor.element_size()])


def unequal(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """Bit for bit, with any NaN matching any NaN."""
    return (bits(a) != bits(b)) & ~(a.isnan() & b.isnan())


def scale(tensor: torch.Tensor) -> float:
    return float(tensor.double().abs().nan_to_num(0, 0, 0).max()) or 1.0


def gaps(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """Each difference over the largest finite value of `a`; infinite if it cannot be rounding."""
    if not a.is_floating_point():
        return torch.where(a != b, math.inf, 0.0)
    distance = (a.double() - b.double()).abs().nan_to_num(math.inf, math.inf) / scale(a)
    # The two zeros are no distance apart, and still differ.
    return torch.where(unequal(a, b), distance.clamp(min=1e-300), 0.0)


def gap(a: torch.Tensor, b: torch.Tensor) -> float:
    if a.shape != b.shape:
        return math.inf
    return 0.0 if torch.equal(bits(a), bits(b)) else float(gaps(a, b).max())


def first_beyond(subject: str, a: torch.Tensor, b: torch.Tensor, tolerance: float) -> Difference:
    index = (gaps(a, b) > tolerance).nonzero()[0].tolist()
    digits = ".17g" if a.dtype == torch.float64 else ".9g"
    values = [
        format(one[tuple(index)].item(), digits if a.is_floating_point() else "") for one in (a, b)
    ]
    return Difference("value", subject, values[0], values[1], index)


def tensors(outcome: Outcome) -> dict[str, torch.Tensor]:
    """A number that is returned counts as one, since noise or state may have made it."""
    found = {}
    for label, value in outcome.values():
        if isinstance(value, torch.Tensor):
            found[label] = real(value)
        elif isinstance(value, float) and not label.startswith("argument"):
            found[label] = torch.tensor(value, dtype=torch.float64)
        elif type(value) is int and not label.startswith("argument") and abs(value) < 1 << 63:
            found[label] = torch.tensor(value)
        elif pointers.is_pointer(value):
            found[label] = pointers.contents(value)
    return found


def form(value: Any) -> tuple[str, Any]:
    if isinstance(value, torch.Tensor):
        return "a tensor", (value.dtype, value.device)
    if isinstance(value, float):
        return "a float", None
    if type(value) is int and abs(value) < 1 << 63:
        return "an integer", None
    if isinstance(value, Foreign):
        return "", value.class_name
    return "", value if isinstance(value, PLAIN) else type(value).__name__


def spelled(value: Any) -> str:
    return f"{value.dtype} on {value.device}" if isinstance(value, torch.Tensor) else repr(value)


def used_strides(tensor: torch.Tensor) -> list[int]:
    return [
        step for size, step in zip(tensor.shape, tensor.stride()) if size > 1 and tensor.numel()
    ]


def sharing(values: list[tuple[str, Any]]) -> Iterator[str]:
    """For each value, the first that has the same memory."""
    first: dict[int, str] = {}
    for label, value in values:
        has_memory = isinstance(value, torch.Tensor) and value.numel()
        yield first.setdefault(value.untyped_storage().data_ptr(), label) if has_memory else label


def in_ending(legacy: Outcome, ported: Outcome) -> Difference | None:
    """PyTorch words its own errors anew, so only a text that the tree wrote has to be kept."""
    lost_text = legacy.error and ported.error and legacy.message.strip() not in str(ported.error)
    # exit and an exception both stop the call.
    if (
        (legacy.error is None) != (ported.error is None)
        or lost_text
        or (ported.pending and not legacy.pending)
    ):
        return Difference("error", "the call", legacy.ending(), ported.ending())
    return None


def in_form(legacy: Outcome, ported: Outcome, with_layout: bool) -> Difference | None:
    old, new = list(legacy.values()), list(ported.values())
    nothing: tuple[str, Any] = "nothing", None
    for (label, a), (other, b) in zip_longest(old, new, fillvalue=nothing):
        if label != other:
            return Difference("result", "the result", f"has {label}", f"has {other}")
        if label.startswith("argument") and not isinstance(a, torch.Tensor):
            continue
        if form(a) != form(b):
            kind = "dtype" if isinstance(a, torch.Tensor) else "result"
            return Difference(kind, label, spelled(a), spelled(b))
        if isinstance(a, torch.Tensor) and a.shape != b.shape:
            return Difference(
                "shape", f"the shape of {label}", str(list(a.shape)), str(list(b.shape))
            )
        if with_layout and isinstance(a, torch.Tensor) and used_strides(a) != used_strides(b):
            return Difference(
                "strides", f"the strides of {label}", str(a.stride()), str(b.stride())
            )
    # Arguments come first, so that a result is named as sharing an argument's memory.
    old, new = old[::-1], new[::-1]
    for (label, _), a, b in zip(old, sharing(old), sharing(new)):
        if with_layout and a != b:
            a, b = ("its own" if one == label else f"that of {one}" for one in (a, b))
            return Difference("aliasing", f"the memory of {label}", f"is {a}", f"is {b}")
    return None


def has_same_values(a: Outcome, b: Outcome) -> bool:
    other = tensors(b)
    return not in_form(a, b, False) and not any(
        gap(one, other[at]) for at, one in tensors(a).items()
    )


def in_effects(legacy: Outcome, ported: Outcome) -> Difference | None:
    if ported.waits > legacy.waits:
        return Difference("sync", "the waits for the device", str(legacy.waits), str(ported.waits))
    if ported.strays > legacy.strays:
        subject = "the launches and copies off the current stream"
        return Difference("stream", subject, str(legacy.strays), str(ported.strays))
    if not all(map(torch.equal, legacy.random, ported.random)):
        return Difference("random", "the generator's state after the call", "one", "another")
    return None


def surroundings(outcome: Outcome) -> dict[str, torch.Tensor]:
    """The storages of which the arguments show only a part, with that part zeroed."""
    found: dict[int, tuple[str, torch.Tensor]] = {}
    whole = set()
    for label, value in outcome.call.arguments():
        if not isinstance(value, torch.Tensor) or not value.numel():
            continue
        storage = value.untyped_storage()
        if value.is_contiguous() and value.nbytes == storage.nbytes():
            whole.add(storage.data_ptr())
            continue
        if storage.data_ptr() not in found:
            found[storage.data_ptr()] = label, bytes_of(storage).clone()
        view_like(value, found[storage.data_ptr()][1].untyped_storage()).zero_()
    return dict(one for address, one in found.items() if address not in whole)


def in_surroundings(legacy: Outcome, ported: Outcome) -> Difference | None:
    new = surroundings(ported)
    for label, a in surroundings(legacy).items():
        b = new.get(label)
        # A storage that grew has no bytes from before.
        if b is not None and a.shape == b.shape and not torch.equal(a, b):
            difference = first_beyond(f"the bytes around {label}", a, b, 0)
            difference.kind = "overrun"
            return difference
    return None
