"""Seeded random cases for the sweep."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

LARGE_CASES = 80
LARGE_ELEMENTS = 48_000_000
VARIED_CASES = 40
VARIED_ELEMENTS = (1_000, 100_000_000)

# Colour channels, points, a kernel's width, classes, a batch and an image's side.
COMMON_SIZES = (2, 3, 4, 7, 21, 32, 100, 224)
MAX_PADDING = 8
ELEMENT_SIZES = {"uint8": 1, "float16": 2, "bfloat16": 2, "float32": 4}


@dataclass(frozen=True)
class Operand:
    """Strides count elements."""

    dtype: str
    layout: str
    strides: tuple[int, ...]


@dataclass(frozen=True)
class Case:
    """The first operand is the output, except for `equal`. The last has the unusual layout."""

    group: str
    op: str
    shape: tuple[int, ...]
    operands: tuple[Operand, ...]

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def is_mixed(self) -> bool:
        return self.operands[0].dtype != self.operands[-1].dtype

    @property
    def bytes(self) -> int:
        """Each distinct element counts once, and gaps not at all."""
        return sum(
            ELEMENT_SIZES[operand.dtype]
            * math.prod(size for size, stride in zip(self.shape, operand.strides) if stride)
            for operand in self.operands
        )

    def __str__(self) -> str:
        first, last = self.operands[0], self.operands[-1]
        dtypes = f"{last.dtype} to {first.dtype}" if self.is_mixed else first.dtype
        target = "" if first.layout == "contiguous" else f" to {first.layout}"
        return f"{self.op} {dtypes}, {list(self.shape)}, {last.layout}{target}"


def log_uniform(rng: random.Random, low: int, high: int) -> int:
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))


def draw_shape(rng: random.Random, elements: int) -> tuple[int, ...]:
    """One large dimension and one to three small ones, in any order."""
    while True:
        sizes = [
            rng.choice(COMMON_SIZES) if rng.random() < 0.5 else log_uniform(rng, 2, 224)
            for _ in range(rng.randint(1, 3))
        ]
        large = elements // math.prod(sizes)
        if large >= max(sizes):
            sizes.insert(rng.randint(0, len(sizes)), large)
            return tuple(sizes)


def draw_operand(rng: random.Random, shape: tuple[int, ...], dtype: str, layout: str) -> Operand:
    inner_first = list(reversed(range(len(shape))))
    order, stored = list(inner_first), list(shape)
    while layout == "permuted" and order == inner_first:
        rng.shuffle(order)
    if layout == "padded":
        stored[-1] += rng.randint(1, MAX_PADDING)
    if layout == "broadcast":
        order.remove(rng.choice(order))
    strides = [0] * len(shape)
    stride = rng.randint(2, 3) if layout == "stepped" else 1
    for dim in order:
        strides[dim] = stride
        stride *= stored[dim]
    return Operand(dtype, layout, tuple(strides))


def draw_case(rng: random.Random, group: str, op: str, elements: int, output: str) -> Case:
    shape = draw_shape(rng, elements)
    dtype = rng.choice(("float16", "float32"))
    casts = op in ("copy", "add", "equal") and rng.random() < 0.5
    source = rng.choice(("uint8", "bfloat16")) if casts else dtype
    operands = [draw_operand(rng, shape, dtype, output)]
    if op in ("add", "ported"):
        operands.append(draw_operand(rng, shape, dtype, "contiguous"))
    layout = rng.choice(("permuted", "padded", "broadcast"))
    return Case(group, op, shape, (*operands, draw_operand(rng, shape, source, layout)))


def cases(seed: int) -> list[Case]:
    """Large copies and sums into a contiguous output, then every operator, output and size."""
    rng = random.Random(seed)
    large = [
        draw_case(rng, "large", rng.choice(("copy", "add")), LARGE_ELEMENTS, "contiguous")
        for _ in range(LARGE_CASES)
    ]
    varied = [
        draw_case(
            rng,
            "varied",
            rng.choice(("copy", "add", "neg", "equal", "ported")),
            log_uniform(rng, *VARIED_ELEMENTS),
            rng.choice(("contiguous", "permuted", "stepped")),
        )
        for _ in range(VARIED_CASES)
    ]
    return large + varied
