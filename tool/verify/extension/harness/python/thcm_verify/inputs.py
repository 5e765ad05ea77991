"""Guesses arguments from a function's signature, for a run with no command."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import Any

import torch

from . import ffi
from .calls import Call, random_state
from .harness import settings
from .pair import Pair

EXTENT = 4
#: Integers stay below the extent, so that as sizes or indices they are inside every tensor.
INTEGERS = (2, 1)
RANKS = (2, 4, 3, 1)
SCALARS = {
    "int": r"int|typing.Supports(Int|Index).*",
    "float": r"float|typing.SupportsFloat.*",
    "bool": "bool",
}


class NoInputs(Exception):
    pass


def parameters(pair: Pair) -> list[ffi.Kind | str]:
    """An ffi function's types are exact. pybind11's are in its docstring, without dtypes."""
    function = pair.legacy.signature
    if isinstance(function, ffi.Signature):
        if reason := function.obstacle():
            raise NoInputs(reason)
        if pointer := next(filter(ffi.element_of, function.parameters), None):
            raise NoInputs(f"its signature has a {pointer}")
        return [kind or spelling for kind, spelling in zip(function.kinds, function.parameters)]
    signature = re.match(r"\w+\((.*)\) ->", function)
    if not signature or "*args" in signature[1]:
        raise NoInputs("it has no single signature")
    kinds: list[ffi.Kind | str] = []
    for spelling in re.split(r"(?:^|, )\w+: ", signature[1])[1:]:
        spelling = spelling.partition(" = ")[0]
        table = {**SCALARS, "tensor": r"(torch\.|at::)Tensor"}
        kind = next(
            (name for name, pattern in table.items() if re.fullmatch(pattern, spelling)), None
        )
        if not kind:
            raise NoInputs(f"its signature has a {spelling}")
        kinds.append(kind)
    return kinds


def tensor(rank: int, dtype: torch.dtype, device: str) -> torch.Tensor:
    shape = [EXTENT] * rank
    values = torch.rand(shape) if dtype.is_floating_point else torch.randint(0, 2, shape)
    return values.to(device, dtype)


def dtype_choices(count: int) -> Iterator[list[torch.dtype]]:
    """All float, and then with one or two of the tensors as indices."""
    for indices in range(min(count, 2) + 1):
        for dtype in (torch.int32, torch.int64) if indices else (torch.float32,):
            for chosen in itertools.combinations(range(count - 1, -1, -1), indices):
                yield [dtype if at in chosen else torch.float32 for at in range(count)]


def candidates(pair: Pair) -> Iterator[Call]:
    kinds = parameters(pair)
    devices = ["cuda", "cpu"] if settings()["device"] == "cuda" else ["cpu"]
    if any(isinstance(kind, ffi.Kind) and kind.device not in devices for kind in kinds):
        raise NoInputs("it takes CUDA tensors")
    choices = itertools.product(
        devices if "tensor" in kinds else ["cpu"],
        dtype_choices(kinds.count("tensor")),
        RANKS,
        INTEGERS,
    )
    for device, dtypes, rank, integer in choices:
        torch.manual_seed(rank)
        unused = iter(dtypes)
        scalars = {"int": integer, "float": 0.5, "bool": integer == 1}
        args: list[Any] = []
        for kind in kinds:
            if isinstance(kind, ffi.Kind):
                args.append(tensor(rank, kind.dtype, kind.device))
            else:
                args.append(
                    tensor(rank, next(unused), device) if kind == "tensor" else scalars[kind]
                )
        yield Call(pair.name, tuple(args), {}, random_state())
